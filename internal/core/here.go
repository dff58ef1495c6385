package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/store"
	"skein/internal/tmux"
)

// AgentHere returns the agent in this tmux pane or, from a popup, in the pane below it. Its Name and Detail are not filled in.
func (c *Core) AgentHere(ctx context.Context) (Agent, bool, error) {
	pane, err := c.Tmux().Here(ctx)
	if errors.Is(err, tmux.ErrNoPane) || errors.Is(err, tmux.ErrNoServer) || errors.Is(err, tmux.ErrNotInstalled) {
		return Agent{}, false, nil
	} else if err != nil {
		return Agent{}, false, err
	}
	agents, err := c.locateAgents(ctx) // the other panes rule out sessions that this one might seem to show
	if i := slices.IndexFunc(agents, func(a Agent) bool { return a.Pane.ID == pane.ID }); i >= 0 {
		return agents[i], true, nil
	}
	return Agent{}, false, err
}

// SessionHere returns the session of the agent in this pane.
func (c *Core) SessionHere(ctx context.Context) (store.Key, error) {
	agent, found, err := c.AgentHere(ctx)
	switch {
	case err != nil:
		return store.Key{}, err
	case !found:
		return store.Key{}, errors.New("there is no agent in this pane")
	case agent.Session.ID == "":
		return store.Key{}, agent.errNoSession()
	}
	return agent.Session, nil
}

// here resolves ".": the session in this pane, else the latest in this folder.
func (c *Core) here(ctx context.Context, h harness.Harness, entry string) (Ref, error) {
	agent, found, err := c.AgentHere(ctx)
	if err != nil { // an agent's sandbox may keep it from tmux
		i := slices.IndexFunc(c.Stored().Launches, func(l store.Launch) bool { return strconv.FormatInt(l.ID, 10) == c.Env.Get(launchVariable) })
		if i < 0 || c.Find(c.Stored().Launches[i].Session) == nil {
			return Ref{}, fmt.Errorf(`cannot tell which session "." is: %w`, err)
		}
		return Ref{c.Find(c.Stored().Launches[i].Session), entry}, nil
	}
	if found && (h == nil || agent.Harness == h) {
		if s := c.Find(agent.Session); s != nil {
			return Ref{s, entry}, nil
		} else if record := c.Stored().Session(agent.Session); record != nil {
			return Ref{}, &AbsentError{*record}
		}
		return Ref{}, fmt.Errorf(`%w ".": %w`, ErrNoSession, agent.errNoSession())
	}
	spellings := c.spellings(".")
	latest := c.Catalog.Select(func(s *catalog.Session) bool {
		return (h == nil || s.Harness == h) && !s.Archived && slices.Contains(spellings, s.CWD)
	})
	if len(latest) == 0 {
		return Ref{}, fmt.Errorf(`%w ".": none has run in %s`, ErrNoSession, c.Env.Dir)
	}
	return Ref{latest[0], entry}, nil
}
