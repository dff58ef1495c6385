package core

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/observe"
	"skein/internal/parallel"
	"skein/internal/proc"
	"skein/internal/store"
	"skein/internal/tmux"
)

// Agent is a CLI in a tmux pane, whoever started it. Name, Detail and Branch are safe to print, and CWD is masked.
type Agent struct {
	Name    string
	Harness harness.Harness
	Session store.Key // its ID is empty while the session is not known
	State   harness.State
	Detail  string    // what it is doing, asking or last said
	Since   time.Time // its last activity, if known
	Pane    tmux.Pane
	PID     int // zero once it has exited
	CWD     string
	Branch  string
	Launch  int64 // zero unless skein opened its pane

	Role, Group string // empty outside a group
	Membership  store.Membership
	Colour      int  // its group's, of the terminal's 256
	Under       bool // it is listed below its group's head
	// Held counts the messages that wait for it, if HeldFor says why they cannot be delivered.
	Held    int
	HeldFor string

	launch      store.Launch
	screen      harness.Screen
	heard       heard
	began       time.Time // when its process did
	sessionless bool
}

// Agents lists the agents in the person's tmux server, the most urgent first. Without tmux there are none.
func (c *Core) Agents(ctx context.Context) ([]Agent, error) {
	agents, err := c.locateAgents(ctx)
	if err != nil {
		return nil, err
	}
	for i := range agents {
		a := &agents[i]
		c.describeAgent(ctx, a)
		if a.Launch != 0 && a.Session.ID != "" && !c.View.NoContent {
			c.relabel(ctx, store.Launch{Session: a.Session}, a.Pane, a.Pane.Private)
		}
	}
	c.enrolAgents(agents)
	slices.SortStableFunc(agents, func(a, b Agent) int { return cmp.Compare(a.State.Urgency(), b.State.Urgency()) })
	return underHeads(agents), nil
}

// locateAgents finds the agents and their sessions, in the order of their panes.
func (c *Core) locateAgents(ctx context.Context) ([]Agent, error) {
	if c.located { // hooks and other commands have written since
		c.reload()
	}
	c.located = true
	agents, err := observeAgents(ctx, c.Tmux(), c.Store)
	if err != nil || len(agents) == 0 {
		return nil, err
	}
	if err := c.identifyAgents(ctx, agents); err != nil {
		return nil, err
	}
	c.remember(agents)
	return agents, nil
}

// observeAgents is as much of Agents as needs no catalogue.
func observeAgents(ctx context.Context, server tmux.Server, database store.Store) ([]Agent, error) {
	panes, err := server.Panes(ctx)
	if errors.Is(err, tmux.ErrNotInstalled) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	launches, system := launchesIn(database, panes), proc.NewTable()
	var agents []Agent
	for _, pane := range panes {
		agent := Agent{Pane: pane, launch: launches[pane.ID], Launch: launches[pane.ID].ID}
		if h, err := all.Find(agent.launch.Session.Harness); err == nil {
			_, agent.PID = observe.Occupant(system, pane, h)
			agent.Harness = h
		} else {
			agent.Harness, agent.PID = observe.Occupant(system, pane, all.Harnesses()...)
		}
		if agent.Harness != nil {
			agents = append(agents, agent)
		}
	}
	failures := make([]error, len(agents))
	parallel.Each(agents, func(i int, _ Agent) { failures[i] = agents[i].observe(ctx, server) })
	return slices.DeleteFunc(agents, func(a Agent) bool { return a.State == "" }), errors.Join(failures...)
}

// launchesIn returns the launch of each pane that has one. If the database cannot be read, all look hand-started.
func launchesIn(database store.Store, panes []tmux.Pane) map[string]store.Launch {
	launches := map[string]store.Launch{}
	_ = database.View(func(tx *store.Tx) error {
		for _, pane := range panes {
			if pane.Launch == 0 {
				continue
			}
			// The pane may be from another database, or have been respawned with another program.
			if l, _ := tx.Launch(int64(pane.Launch)); l != nil && l.Place.Server == pane.Server && l.Place.Pane == pane.ID && l.PID == pane.PID {
				launches[pane.ID] = *l
			}
		}
		return nil
	})
	return launches
}

// observe leaves the state empty if the pane has closed meanwhile.
func (a *Agent) observe(ctx context.Context, server tmux.Server) error {
	pane, styled, err := server.Look(ctx, a.Pane.ID)
	if errors.Is(err, tmux.ErrNoPane) {
		return nil
	} else if err != nil {
		return err
	}
	seen := observe.Read(server, pane, styled, a.Harness, a.PID)
	a.Pane, a.State, a.Detail, a.Since, a.screen = pane, seen.State, seen.Detail, seen.Since, seen.Screen
	a.Session, a.CWD = store.Key{Harness: a.Harness.Info().Name, ID: seen.SessionID}, cmp.Or(pane.Dir, a.launch.Dir)
	a.began, _ = proc.Process{PID: a.PID}.Started()
	a.sessionless = seen.Sessionless
	if a.Launch != 0 {
		a.heard = lastHeard(server.Env, a.Launch)
	}
	if a.PID != 0 && (a.State == harness.Starting || a.State == harness.Unknown) {
		a.State = cmp.Or(a.heard.state(), a.State)
	}
	return nil
}

// AgentJSON is an agent as programs see it. What is unknown is null.
type AgentJSON struct {
	Name      string        `json:"name"`
	Role      *string       `json:"role"`
	Group     *string       `json:"group"`
	Harness   string        `json:"harness"`
	SessionID *string       `json:"session_id"`
	State     harness.State `json:"state"`
	Detail    *string       `json:"detail"`
	Pane      string        `json:"pane"`
	CWD       *string       `json:"cwd"`
	Branch    *string       `json:"branch"`
	Held      *string       `json:"message_held"`
}

// JSON describes an agent.
func (a Agent) JSON() AgentJSON {
	return AgentJSON{
		Name: a.Name, Role: OrNull(a.Role), Group: OrNull(a.Group), Harness: a.Session.Harness, SessionID: OrNull(a.Session.ID),
		State: a.State, Detail: OrNull(a.Detail), Pane: a.Pane.ID, CWD: OrNull(a.CWD), Branch: OrNull(a.Branch), Held: OrNull(a.HeldFor),
	}
}

// NeedingYou counts the agents that wait on a dialog.
func (c *Core) NeedingYou(ctx context.Context) (count int, err error) {
	agents, err := c.Agents(ctx) // a status line asks all day, which keeps what restore knows current
	for _, agent := range agents {
		if agent.State == harness.NeedsYou {
			count++
		}
	}
	return count, err
}
