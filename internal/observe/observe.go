// Package observe tells what the agent in a tmux pane is doing. It reads the pane's screen
// and title and the CLI's record of its process, and walks no store.
package observe

import (
	"cmp"
	"context"
	"time"

	"skein/internal/harness"
	"skein/internal/proc"
	"skein/internal/tmux"
)

// startsWithin is how long a screen that shows nothing known is taken for a CLI that is still loading.
const startsWithin = time.Minute

// Observation is one look at a pane.
type Observation struct {
	Pane   tmux.Pane
	Screen harness.Screen
	PID    int           // of the CLI; zero if none has the pane's keys
	State  harness.State // Idle for any agent at rest, since a screen does not tell Finished
	Detail string        // not yet masked
	// Dialog says that keys would answer a dialog, and InputEmpty that they would go to an input box with no draft.
	Dialog, InputEmpty bool
	Sessionless        bool // it looks as it does before a first prompt
	// SessionID and Since are set where the CLI keeps a record of its process.
	SessionID string
	Since     time.Time
}

// Ready reports whether text typed now would become a prompt of its own.
func (o Observation) Ready() bool {
	return o.State.AtRest() && o.InputEmpty && !o.Dialog && !o.Pane.InMode
}

// Pane looks at a pane that is meant to run a harness. It returns tmux.ErrNoPane if the pane has closed.
func Pane(ctx context.Context, server tmux.Server, id string, h harness.Harness) (Observation, error) {
	pane, styled, err := server.Look(ctx, id)
	if err != nil {
		return Observation{}, err
	}
	_, pid := Occupant(proc.NewTable(), pane, h)
	return Read(server, pane, styled, h, pid), nil
}

// Read is Pane for a caller that has the pane's contents and its Occupant already.
func Read(server tmux.Server, pane tmux.Pane, styled string, h harness.Harness, pid int) Observation {
	o := Observation{Pane: pane, PID: pid, Screen: harness.NewScreen(pane.Title, styled, pane.CursorX, pane.CursorY)}
	if pid == 0 {
		// A launch's pane outlives its agent only as a dead one, so a live one is about to run it.
		if o.State = harness.Exited; !pane.Dead && pane.Launch != 0 {
			o.State = unrecognised(pane.PID)
		}
		return o
	}
	var sight harness.Sight
	if reader, ok := h.(harness.ScreenReader); ok {
		sight = reader.ReadScreen(o.Screen)
	}
	if sight.Early && unrecognised(pid) == harness.Starting {
		sight = harness.Sight{}
	}
	status := statusOf(server, h, pid)
	o.SessionID, o.Since, o.InputEmpty, o.Sessionless = status.SessionID, status.Since, sight.InputEmpty, sight.Sessionless
	o.Dialog = sight.State == harness.NeedsYou || status.State == harness.NeedsYou
	if o.Dialog {
		o.State, o.Detail, o.InputEmpty = harness.NeedsYou, cmp.Or(sight.Detail, status.Detail), false
	} else if o.State = cmp.Or(status.State, sight.State); o.State == "" {
		o.State = unrecognised(pid)
	}
	return o
}

func unrecognised(pid int) harness.State {
	if started, alive := (proc.Process{PID: pid}).Started(); alive && time.Since(started) < startsWithin {
		return harness.Starting
	}
	return harness.Unknown
}

func statusOf(server tmux.Server, h harness.Harness, pid int) harness.Status {
	keeper, ok := h.(harness.StatusKeeper)
	if !ok {
		return harness.Status{}
	}
	env := proc.Process{PID: pid}.Env()
	if env.Home() == "" {
		env = server.Env
	}
	status, _ := keeper.Status(h.Roots(env), pid)
	return status
}
