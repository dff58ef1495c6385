package core

import (
	"context"
	"time"

	"skein/internal/harness"
	"skein/internal/store"
	"skein/internal/tmux"
)

// watchUnheard follows the session of a pane's agent for as long as no hook reports it: a CLI without
// hooks mints an id, or changes it, without a word. It takes a full look only after the screen
// has changed and, once a session is known, come to rest.
func watchUnheard(ctx context.Context, options Options, launch int64) {
	const often, seldom = time.Second, 4 * time.Second
	server := tmux.Server{Env: options.Env}
	var before, examined string
	known := false
	for wait := often; launch != 0; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if lastHeard(options.Env, launch).Session != "" {
			return
		}
		screen, _ := server.Capture(ctx, options.Env.Get("TMUX_PANE")) // the pane is closing
		moving := screen != before
		if before, wait = screen, min(2*wait, seldom); moving {
			wait = often
		}
		if screen != examined && (!known || !moving) {
			examined, known = screen, examineOwnPane(ctx, options)
		}
	}
}

// examineOwnPane reports whether the pane's session is known, or cannot have begun. After a failure, the next change of the screen tries again.
func examineOwnPane(ctx context.Context, options Options) bool {
	c, err := Open(options)
	if err != nil {
		return false
	}
	defer c.Close()
	agent, _, _ := c.AgentHere(ctx)
	if agent.Session.ID != "" {
		c.relabel(ctx, store.Launch{Session: agent.Session}, agent.Pane, agent.Pane.Private)
	}
	return agent.Session.ID != "" || agent.State == harness.Starting
}
