package deliver

import (
	"context"
	"errors"
	"time"
)

// First types an agent's first prompt, however long its start-up and the person's dialogs take. It ends with ctx.
func First(ctx context.Context, to Recipient, text string) error {
	// A CLI can show its input box for a moment before it begins to load a session.
	const looksInARow, every = 4, 150 * time.Millisecond
	for ready := 0; ; {
		select {
		case <-ctx.Done():
			return errors.New("the agent ended before it was ready for a prompt")
		case <-time.After(every):
		}
		if seen, err := to.look(ctx); err != nil || !seen.Ready() {
			ready = 0
		} else if ready++; ready >= looksInARow {
			err := Prompt(ctx, to, text)
			if _, held := errors.AsType[*HeldError](err); !held {
				return err
			}
			if hands, _ := to.Server.Hands(ctx, to.Pane); hands.Pasted != "" { // another try could send it twice
				return err
			}
		}
	}
}
