package core

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"skein/internal/deliver"
	"skein/internal/harness"
	"skein/internal/store"
)

// ErrAgentChanged reports that a pane no longer holds what it did when it was chosen.
var ErrAgentChanged = errors.New("nothing was done")

// Confirm looks at a chosen agent's pane again, and returns the agent as it is now. It fails
// with ErrAgentChanged if the pane has closed, or holds another process or session.
func (c *Core) Confirm(ctx context.Context, chosen Agent) (Agent, error) {
	fresh, err := c.reopen() // this Core may be as old as the choice
	if err != nil {
		return Agent{}, err
	}
	defer fresh.Close()
	agents, err := fresh.Agents(ctx)
	if err != nil {
		return Agent{}, err
	}
	i := slices.IndexFunc(agents, func(a Agent) bool { return a.Pane.ID == chosen.Pane.ID && a.Pane.Server == chosen.Pane.Server })
	if i < 0 {
		return Agent{}, fmt.Errorf("%s is no longer in pane %s; %w", chosen.Name, chosen.Pane.ID, ErrAgentChanged)
	}
	now := agents[i]
	if now.Launch != chosen.Launch || now.Launch == 0 && now.PID != chosen.PID || chosen.Session.ID != "" && now.Session != chosen.Session {
		return Agent{}, fmt.Errorf("the session in pane %s has changed since you chose %s; %w", chosen.Pane.ID, chosen.Name, ErrAgentChanged)
	}
	return now, c.Catalog.Identify(ctx) // a live session has often grown, and Find knows only what was read
}

// FocusAgent takes the person to an agent's pane. Outside tmux, follow it with Attach.
func (c *Core) FocusAgent(ctx context.Context, chosen Agent) error {
	agent, err := c.Confirm(ctx, chosen)
	if err != nil {
		return err
	}
	return c.focus(ctx, agent)
}

func (c *Core) focus(ctx context.Context, agent Agent) error {
	if agent.State == harness.Finished {
		c.markLooked(agent)
	}
	return c.Tmux().Focus(ctx, agent.Pane)
}

// KillAgent closes an agent's pane. Its session stays resumable, and is not restored.
func (c *Core) KillAgent(ctx context.Context, chosen Agent) error {
	agent, err := c.Confirm(ctx, chosen)
	if err != nil {
		return err
	}
	if err := c.Tmux().Kill(ctx, agent.Pane.ID); err != nil {
		return err
	}
	// If it was the last pane, nothing else can tell this from a killed server.
	return c.Forget(Lost{Launch: agent.launch, sighting: store.Sighting{Session: agent.Session, PID: agent.PID}})
}

// RenameAgent names an agent's session, or its launch until the CLI has minted an id.
func (c *Core) RenameAgent(ctx context.Context, chosen Agent, name string) error {
	agent, err := c.Confirm(ctx, chosen)
	switch {
	case err != nil:
		return err
	case agent.Session.ID != "":
		return c.Rename(ctx, agent.Session, name)
	case agent.Launch == 0:
		return agent.errNoSession()
	}
	if name, err = CheckName(name); err != nil {
		return err
	}
	if err := c.update(func(tx *store.Tx) error { return tx.SetLaunchName(agent.Launch, store.Name{Text: name}) }); err != nil {
		return err
	}
	c.relabelPanes(ctx)
	return nil
}

func (a Agent) errNoSession() error {
	return fmt.Errorf("the %s in pane %s has no session that skein can name yet; give it a prompt first", a.Harness.Info().Title, a.Pane.ID)
}

// AgentRef returns the conversation that a chosen agent holds, as Fork takes it.
func (c *Core) AgentRef(ctx context.Context, chosen Agent) (Ref, error) {
	agent, err := c.Confirm(ctx, chosen)
	if err != nil {
		return Ref{}, err
	}
	if c.Find(agent.Session) == nil {
		return Ref{}, agent.errNoSession()
	}
	return c.Resolve(ctx, RefOf(agent.Session))
}

// PromptAgent sends an agent the person's next prompt.
func (c *Core) PromptAgent(ctx context.Context, chosen Agent, text string) error {
	agent, err := c.Confirm(ctx, chosen)
	if err != nil {
		return err
	}
	if agent.State == harness.Exited {
		return fmt.Errorf("%s has exited; resume it first", agent.Name)
	}
	to := deliver.Recipient{Harness: agent.Harness, Server: c.Tmux(), Pane: agent.Pane.ID, Address: harness.Address{Env: c.Env, Session: agent.Session.ID}}
	if agent.Launch != 0 {
		to.Address.Folder = LaunchFolder(c.Env, agent.Launch)
	}
	if s := c.Find(agent.Session); s != nil {
		to.Address.Source = s.Source
	}
	if err := deliver.Prompt(ctx, to, text); err != nil {
		return fmt.Errorf("nothing was sent to %s: %w", agent.Name, err)
	}
	return nil
}

// AgentScreen returns what an agent's pane showed when it was listed, as plain text that is safe to print.
func (c *Core) AgentScreen(agent Agent) string { return c.View.Text(agent.screen.Text()) }
