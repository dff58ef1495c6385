package deliver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/observe"
)

const (
	quietFor = 3 * time.Second // since a person's last key in the pane
	// Gemini reads an Enter that comes on the heels of a paste as a line end.
	pasteSettles = 300 * time.Millisecond
	showsWithin  = 10 * time.Second
	enterRepeats = 2 * time.Second
	enterPresses = 3
	lookEvery    = 40 * time.Millisecond
	// catchesUpWithin bounds the wait for a CLI that a busy machine keeps from its keys.
	catchesUpWithin = 2 * time.Minute
)

// obstacle says why keys are not safe in a pane, or is empty.
func obstacle(seen observe.Observation) string {
	switch {
	case seen.Ready():
		return ""
	case seen.Dialog:
		return "a dialog is open"
	case seen.Pane.InMode:
		return "its pane is in copy mode"
	case seen.State == harness.Working:
		return "it is in the middle of a turn"
	case seen.State == harness.Starting:
		return "it is still starting"
	case seen.State.AtRest():
		return "its input box holds a draft"
	}
	return "its input box is not on screen"
}

// holdsDraft reports whether Enter would submit text, and do nothing else.
func holdsDraft(seen observe.Observation) bool {
	return seen.State.AtRest() && !seen.InputEmpty && !seen.Dialog && !seen.Pane.InMode
}

// typeIn pastes and submits text. The mark is the same each time that one text is offered.
func (to Recipient) typeIn(ctx context.Context, seen observe.Observation, text, mark string) error {
	hands, err := to.Server.Hands(ctx, to.Pane)
	if err != nil {
		return err
	}
	switch {
	// A skein that was killed between its paste and its Enter left this draft, and nobody has pressed a key since.
	case hands.Pasted == mark && holdsDraft(seen) && hands.AnyKey.Before(hands.PastedAt):
		if taken, err := to.awaitTaken(ctx); taken || err != nil { // its Enter may be on the way
			return err
		}
		return to.submit(ctx, hands.Key)
	case obstacle(seen) != "":
		return &HeldError{obstacle(seen)}
	case time.Since(hands.Key) < quietFor:
		return &HeldError{"someone is typing in its pane"}
	}
	// The space closes any completion menu, which would take the Enter.
	if err := to.Server.Paste(ctx, to.Pane, withoutMentions(text, seen.Pane.Dir)+" ", mark); err != nil {
		return err
	}
	shown, err := to.await(ctx, showsWithin, func(now observe.Observation) bool { return !now.Ready() })
	if err != nil {
		return err
	}
	if !shown {
		return &HeldError{"its input box did not take the text"}
	}
	time.Sleep(pasteSettles)
	return to.submit(ctx, hands.Key)
}

// submit presses Enter until the draft is taken. Before each press it looks again, and stops for a dialog or a person's key.
func (to Recipient) submit(ctx context.Context, lastKey time.Time) error {
	for presses := 0; presses < enterPresses; presses++ {
		hands, handsErr := to.Server.Hands(ctx, to.Pane)
		seen, err := to.look(ctx)
		switch err = errors.Join(handsErr, err); {
		case err != nil:
			return err
		case presses > 0 && !holdsDraft(seen):
			return to.Server.Settle(ctx, to.Pane)
		case hands.Key.After(lastKey):
			return &HeldError{"someone began to type; the message waits in its input box"}
		case !holdsDraft(seen):
			return &HeldError{"its screen changed before the message was submitted"}
		}
		if err := to.Server.Enter(ctx, to.Pane); err != nil {
			return err
		}
		if taken, err := to.awaitTaken(ctx); taken || err != nil {
			return err
		}
	}
	return &HeldError{"it did not submit the message, which waits in its input box"}
}

// awaitTaken reports whether the draft has left the input box, and then removes its mark.
func (to Recipient) awaitTaken(ctx context.Context) (bool, error) {
	taken, err := to.await(ctx, enterRepeats, func(now observe.Observation) bool { return !holdsDraft(now) })
	if !taken {
		return false, err
	}
	return true, to.Server.Settle(ctx, to.Pane)
}

// await looks until done holds. It returns false only after the limit, and once the CLI has caught up with
// its keys, so that they can be sent again. Gemini submits a draft twice if it reads two Enters before it redraws.
func (to Recipient) await(ctx context.Context, limit time.Duration, done func(observe.Observation) bool) (bool, error) {
	const calmLooks = 3
	for start, calm := time.Now(), 0; time.Since(start) < catchesUpWithin; time.Sleep(lookEvery) {
		switch seen, err := to.look(ctx); {
		case err != nil || done(seen):
			return err == nil, err
		case calm == calmLooks:
			return false, nil
		case time.Since(start) < limit || observe.Behind(seen.Pane, to.Harness):
			calm = 0
		default:
			calm++
		}
	}
	return false, &HeldError{"it is too busy to take keys"}
}

// withoutMentions escapes each @word that names a file, which a CLI would otherwise read into the prompt.
func withoutMentions(text, dir string) string {
	pieces := strings.Split(text, "@")
	for i := 1; i < len(pieces); i++ {
		name := pieces[i]
		if end := strings.IndexAny(name, " \t\n,;!?()[]{}'`\""); end >= 0 {
			name = name[:end]
		}
		if name = strings.TrimRight(name, "."); name != "" && !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		if _, err := os.Stat(name); err == nil {
			pieces[i-1] += `\`
		}
	}
	return strings.Join(pieces, "@")
}
