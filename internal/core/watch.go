package core

import (
	"context"
	"time"

	"skein/internal/store"
	"skein/internal/tmux"
)

// watchUnheard follows the session of a pane's agent for as long as no hook reports it: a CLI without
// hooks mints an id, or changes it, without a word. It takes a full look only after the screen has changed.
func watchUnheard(ctx context.Context, options Options, launch int64) {
	server, shown := tmux.Server{Env: options.Env}, ""
	for wait := time.Second; launch != 0 && lastHeard(options.Env, launch).Session == ""; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		screen, err := server.Capture(ctx, options.Env.Get("TMUX_PANE"), false)
		if wait = min(2*wait, 4*time.Second); err != nil || screen == shown {
			continue
		}
		shown, wait = screen, 2*time.Second
		if c, err := Open(options); err == nil {
			if agent, found, _ := c.AgentHere(ctx); found && agent.Session.ID != "" { // the next change tries again
				c.relabel(ctx, store.Launch{Session: agent.Session}, agent.Pane, agent.Pane.Private)
			}
			c.Close()
		}
	}
}
