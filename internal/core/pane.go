package core

import (
	"context"
	"os"
	"time"

	"al.essio.dev/pkg/shellescape"

	"skein/internal/launch"
	"skein/internal/osenv"
	"skein/internal/store"
	"skein/internal/tmux"
)

// PaneEnd is what a pane has to say when its agent has ended.
type PaneEnd struct {
	Program string
	Status  int
	Resume  string // the line that reopens its session; "" if there is none
	Unsent  error  // why its first prompt could not be typed
}

// RunPane runs the agent of a pane that skein opened. It records an agent that was quit, or
// closed while its server lived on, so that only those lost with their server are restored.
func RunPane(own osenv.Env, pipe string) (PaneEnd, error) {
	server := os.Getppid()
	order, err := launch.Receive(pipe, own)
	if err != nil {
		return PaneEnd{}, err
	}
	database := store.In(order.Env.DataDir())
	options := Options{Env: order.Env, NoCache: order.NoCache}
	running, stopWatching := context.WithCancel(context.Background())
	go watchUnheard(running, options, order.Launch)
	typed := make(chan error, 1)
	go func() { typed <- typePrompt(running, order) }()
	exit, err := launch.Supervise(order, func() {
		if panes, _ := (tmux.Server{Env: own}).Panes(context.Background()); len(panes) > 0 && panes[0].ServerPID() == server { // and not its successor
			endLaunch(database, order.Launch)
		}
	})
	stopWatching()
	end := PaneEnd{Program: order.Argv[0], Status: exit.Status, Unsent: <-typed}
	if exit.HungUp || exit.Terminated {
		return end, nil
	}
	defer endLaunch(database, order.Launch) // last, so that a session minted late is still bound to it
	if err != nil {
		return end, err
	}
	c, err := Open(options)
	if err != nil {
		return end, err
	}
	defer c.Close()
	end.Resume = c.resumeLine(order.Launch)
	return end, nil
}

func endLaunch(database store.Store, id int64) {
	if id != 0 {
		_ = database.Update(func(tx *store.Tx) error { return tx.EndLaunch(id, time.Now()) }) // at worst, restore offers it
	}
}

func (c *Core) resumeLine(id int64) string {
	if c.Catalog.Identify(context.Background()) != nil {
		return ""
	}
	for _, l := range c.Stored().Launches {
		if l.ID == id && l.Session.ID != "" && (c.Find(l.Session) != nil || c.Stored().Session(l.Session).Origin.Kind != "") {
			return "skein resume " + shellescape.Quote(RefOf(l.Session))
		}
	}
	return ""
}
