package core

import (
	"context"
	"errors"
	"fmt"

	"skein/internal/harness"
	"skein/internal/launch"
	"skein/internal/store"
	"skein/internal/tmux"
)

// AgentOf returns the live agent that holds a session, and false if no pane of this tmux server does.
func (c *Core) AgentOf(ctx context.Context, key store.Key) (Agent, bool, error) {
	agents, err := c.Agents(ctx)
	for _, agent := range agents {
		if agent.Session == key && agent.State != harness.Exited {
			return agent, true, nil
		}
	}
	return Agent{}, false, err
}

// GoTo takes the person to a session: to its pane if it has one, else to a new one beside this.
// Outside tmux it replaces the process, so give up the terminal first.
func (c *Core) GoTo(ctx context.Context, key store.Key, warn func(string)) error {
	agent, open, err := c.AgentOf(ctx, key)
	if err != nil {
		return err
	}
	if open {
		if err := c.focus(ctx, agent); err != nil {
			return err
		}
		return c.Attach(agent.Pane)
	}
	ref, err := c.Resolve(ctx, RefOf(key))
	if err != nil {
		return err
	}
	plan, err := c.PlanResume(ref.Session, LaunchOptions{})
	if err != nil {
		return err
	}
	for _, warning := range plan.Warnings {
		warn(warning)
	}
	_, err = c.Launch(ctx, plan, Beside, warn)
	return err
}

// Attach replaces the process with a tmux client that shows a pane's session. Inside tmux it does nothing.
func (c *Core) Attach(pane tmux.Pane) error {
	if c.Tmux().Inside() {
		return nil
	}
	c.Close()
	return launch.Replace(c.Env, harness.Command{Argv: c.Tmux().AttachArgv(pane), Dir: c.Env.Dir})
}

// ParentOf returns the session that another was made from.
func (c *Core) ParentOf(ctx context.Context, key store.Key) (store.Key, error) {
	if record := c.Stored().Session(key); record != nil && record.Origin.Parent.ID != "" {
		return record.Origin.Parent, nil
	}
	if err := c.Catalog.Identify(ctx); err != nil {
		return store.Key{}, err
	}
	if s := c.Find(key); s != nil {
		s, _, err := c.withKin(ctx, s)
		if err != nil {
			return store.Key{}, err
		}
		if s.ParentID != "" {
			return ParentKey(s), nil
		}
	}
	return store.Key{}, fmt.Errorf("%s has no parent: it was not forked or carried from another session", c.calledIn(c.View, key))
}

// GoToParent is GoTo for the session that another was made from.
func (c *Core) GoToParent(ctx context.Context, key store.Key, warn func(string)) error {
	parent, err := c.ParentOf(ctx, key)
	if err != nil {
		return err
	}
	if err = c.GoTo(ctx, parent, warn); errors.Is(err, ErrNoSession) {
		return fmt.Errorf("the parent, %s, is no longer on record", RefOf(parent))
	}
	return err
}
