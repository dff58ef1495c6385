package codex

import (
	"context"
	"time"

	"skein/internal/harness"
	"skein/internal/session"
)

// Send implements harness.Messenger. An idle Codex looks at its queue every ten seconds.
func (h Harness) Send(ctx context.Context, to harness.Address, text string) error {
	const longestArgument = 100_000
	if to.Source == nil || to.Session == "" || len(text) > longestArgument || h.queuePaused(to.Source) {
		return harness.ErrNoChannel
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	options := harness.Options{Env: to.Env, Dir: to.Source.Root}
	_, err := command(to.Source.Root, options, "queue", "--thread="+to.Session, "--message="+text).Output(ctx, to.Env, "")
	return err
}

// queuePaused reports whether the last turn was interrupted. The queue then waits until a prompt is typed.
func (h Harness) queuePaused(source *harness.Source) (paused bool) {
	_, err := h.Read(source, harness.Request{}, func(r *session.Record) bool {
		kinds := r.Kinds()
		paused = kinds.Has(session.Interrupt) || paused && !kinds.Has(session.Prompt) && !kinds.Has(session.Message)
		return true
	})
	return paused || err != nil
}
