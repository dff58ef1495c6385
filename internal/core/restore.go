package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/osenv"
	"skein/internal/proc"
	"skein/internal/session"
	"skein/internal/store"
	"skein/internal/tmux"
)

// Lost is an agent that ended with its tmux server, or with the system.
type Lost struct {
	Name    string // safe to print
	Harness harness.Harness
	// Launch is its spec and its place. For an agent that skein did not open in a pane, it is made
	// from the last sighting and its ID is zero.
	Launch store.Launch
	// Problem says why it cannot be brought back.
	Problem error

	sighting store.Sighting
}

// Lost lists what restore can bring back: skein's panes in the order of their opening, then the
// other sessions that were last seen running. Of a group, only the head is listed.
func (c *Core) Lost(ctx context.Context) (lost []Lost, err error) {
	if err := cmp.Or(tmux.Installed(), c.StoreProblem(), c.Catalog.ReadAll(ctx)); err != nil {
		return nil, err
	}
	agents, err := c.locateAgents(ctx)
	if err != nil {
		return nil, err
	}
	taken := map[store.Key]bool{}
	for _, a := range agents {
		taken[a.Session] = taken[a.Session] || a.State != harness.Exited
	}
	offer := func(l store.Launch, sighting store.Sighting) {
		h, err := all.Find(l.Session.Harness)
		_, launched := c.runningIn(l.Session)
		if s := c.Find(l.Session); err != nil || l.Session.ID != "" && (taken[l.Session] || launched || s != nil && s.State == catalog.Running && !heldUnseen(s)) {
			return
		}
		taken[l.Session] = true
		one := Lost{Name: c.agentName(Agent{Harness: h, Session: l.Session, CWD: l.Dir, launch: l}), Harness: h, Launch: l, sighting: sighting}
		one.Problem = c.obstacleTo(one)
		lost = append(lost, one)
	}
	heads := c.heads()
	for _, l := range c.launchesLost(ctx) {
		if l.Member != 0 && !heads[l.Member] {
			taken[l.Session] = true
		} else {
			offer(l, store.Sighting{})
		}
	}
	for _, s := range c.Stored().Sightings {
		if s.Launch == 0 && s.HostStarted != "" && !lives(s.Host, s.HostStarted) && !lives(s.PID, s.PIDStarted) && c.Find(s.Session) != nil {
			offer(store.Launch{Session: s.Session, Dir: c.Find(s.Session).CWD, Place: s.Place}, s)
		}
	}
	return lost, nil
}

// launchesLost returns the launches whose panes went with their server.
func (c *Core) launchesLost(ctx context.Context) []store.Launch {
	return slices.DeleteFunc(serverless(ctx, c.Env, c.Stored().Launches), isAlive)
}

// AwaitLost waits while agents whose tmux server has just gone are still ending. Call it before opening the Core that is to list them.
func AwaitLost(ctx context.Context, env osenv.Env) {
	const patience = 15 * time.Second           // a pane kills its agent after ten
	stored, _ := store.In(env.DataDir()).Read() // Lost reports a failure
	launches := serverless(ctx, env, stored.Launches)
	ending := func(s store.Sighting) bool {
		return lives(s.PID, s.PIDStarted) && s.Place.Pane != "" && !lives(s.Host, s.HostStarted)
	}
	for began := time.Now(); time.Since(began) < patience && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if !slices.ContainsFunc(launches, isAlive) && !slices.ContainsFunc(stored.Sightings, ending) {
			return
		}
	}
}

func serverless(ctx context.Context, env osenv.Env, launches []store.Launch) []store.Launch {
	servers := map[string]string{} // the one that each socket has now
	return slices.DeleteFunc(slices.Clone(launches), func(l store.Launch) bool {
		if l.Place.Pane == "" {
			return true
		}
		if _, asked := servers[l.Place.Socket]; !asked {
			panes, _ := tmux.Server{Env: env, Socket: l.Place.Socket}.Panes(ctx) // one that does not answer is gone
			servers[l.Place.Socket] = append(panes, tmux.Pane{})[0].Server
		}
		return servers[l.Place.Socket] == l.Place.Server
	})
}

func (c *Core) obstacleTo(lost Lost) error {
	l := lost.Launch
	if err := c.CanLaunch(lost.Harness, Detached); err != nil {
		return err
	}
	if record := c.Stored().Session(l.Session); c.Find(l.Session) == nil && record != nil && !record.Unwritten {
		return fmt.Errorf("its session is no longer in the %s store", lost.Harness.Info().Title)
	}
	if s := c.Find(l.Session); s != nil && heldUnseen(s) {
		return fmt.Errorf("a background process of %s (%d) still holds it; try again in a minute", lost.Harness.Info().Title, s.PID)
	}
	if !isDir(l.Dir) {
		return fmt.Errorf("its folder is gone: %s", l.Dir)
	}
	return nil
}

// heldUnseen reports whether a session is held by a process on no terminal. Codex's daemon keeps one for a while after its pane has gone.
func heldUnseen(s *catalog.Session) bool {
	return s.State == catalog.Running && s.PID != 0 && !proc.Process{PID: s.PID}.Foreground(s.PID)
}

// planRestore opens the agent's own session or, if that was never written, makes it again.
func (c *Core) planRestore(ctx context.Context, lost Lost) (Plan, error) {
	l := lost.Launch
	options := LaunchOptions{Dir: l.Dir, Model: l.Model, Permissions: l.Permissions, Args: l.Args}
	if s := c.Find(l.Session); s != nil {
		return c.planResumeAsLeft(s, options)
	}
	record := cmp.Or(c.Stored().Session(l.Session), &store.Session{Key: l.Session, Name: l.Name, Origin: l.Origin, Dir: l.Dir})
	if record.Origin.Kind != "" {
		derived, err := c.Refork(ctx, *record, DeriveOptions{LaunchOptions: options, Placement: Detached})
		return derived.Plan, err
	}
	fresh := StartOptions{LaunchOptions: options, Name: record.Name.Text}
	if c.unspoken(lost.Harness, l.Session.ID).ID == "" { // a CLI refuses the id of an empty transcript too
		fresh.id = l.Session.ID
	}
	return c.PlanStart(ctx, lost.Harness, fresh)
}

// planResumeAsLeft prefers what the session records to its launch's spec, since the person may have changed it inside the CLI.
func (c *Core) planResumeAsLeft(s *catalog.Session, options LaunchOptions) (Plan, error) {
	if used := s.Summary().Model; used != "" && !modelIs(used, options.Model) {
		options.Model = ""
	}
	if s.Summary().Mode != "" {
		options.Permissions = narrower(options.Permissions, s.Permissions())
	}
	plan, err := c.PlanResume(s, options)
	if _, cannot := errors.AsType[*harness.CannotResumeError](err); cannot {
		plan, err = c.PlanResume(s, LaunchOptions{Args: options.Args})
	}
	plan.Warnings = nil // that another process might hold it: Lost has looked at the panes
	return plan, err
}

// narrower returns the launch's level unless the session has since been held to less. Zero leaves it to the session.
func narrower(launched, recorded session.Permissions) session.Permissions {
	if launched > recorded {
		return 0
	}
	return launched
}

// Forget takes agents off the list of what restore offers. Their sessions stay as they are.
func (c *Core) Forget(lost ...Lost) error {
	var writes changes
	for _, one := range lost {
		writes.add(func(tx *store.Tx) error {
			return cmp.Or(tx.EndLaunch(one.Launch.ID, time.Now()), tx.Unsight(one.sighting))
		})
	}
	if len(writes) == 0 {
		return nil
	}
	return c.update(writes.apply)
}
