package core

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"skein/internal/harness"
	"skein/internal/launch"
	"skein/internal/osenv"
	"skein/internal/proc"
	"skein/internal/session"
	"skein/internal/store"
	"skein/internal/tmux"
)

// Plan is a launch that has passed every check, and what to tell the person first. Launch carries it out.
type Plan struct {
	Command  harness.Command
	Warnings []string

	Harness harness.Harness
	// ID is the session that the command opens. Leave it empty if the CLI mints it: Name and
	// Origin then wait, and go to the one new session that matches.
	ID          string
	Model       string              // if the command names one
	Permissions session.Permissions // if the command names a level; a later resume passes it on
	Args        []string            // the person's own, which Command holds
	Name        store.Name          // for a new session; empty keeps the name that it has
	Origin      store.Origin        // for a session made from another; Launch fills in the time
	// Unwritten says that the CLI writes no transcript before the first prompt. Until then,
	// Resolve answers the session's id or name with an *AbsentError.
	Unwritten bool
	// Equipment is added to Command as it is launched.
	Equipment harness.Equipment
	Member    int64 // set for an agent of a group
}

// Placement is where a launch runs.
type Placement int

// The placements.
const (
	InPlace  Placement = iota // replace this process
	Beside                    // inside tmux, a focused pane next to this one; outside, InPlace
	Detached                  // a tmux window in the background, on a new server if there is none
)

// Opened is a pane that Launch made.
type Opened struct {
	Pane   tmux.Pane
	Launch int64  // zero if it could not be recorded
	Ref    string // "" until the CLI has minted an id
	Label  string // safe to print
}

// launchVariable tells an agent's hooks and tools which launch they belong to.
const launchVariable = "SKEIN_LAUNCH"

// noCacheVariable tells its hooks that it was launched with --no-cache.
const noCacheVariable = "SKEIN_LAUNCH_NO_CACHE"

// Tmux returns the person's tmux server.
func (c *Core) Tmux() tmux.Server { return tmux.Server{Env: c.Env} }

// CanLaunch reports what would stop a harness from opening. Ask before making anything for it.
func (c *Core) CanLaunch(h harness.Harness, placement Placement) error {
	if _, err := launch.Find(h.Info().Program); err != nil || !c.needsPane(placement) {
		return err
	}
	return tmux.Installed()
}

func (c *Core) needsPane(placement Placement) bool {
	return placement == Detached || placement == Beside && c.Tmux().Inside()
}

// Launch records a plan's spec, name and origin, and runs it. It does not return if it replaces
// the process. A database that cannot be written does not stop it: warn hears of that.
// A prompt that has to be typed gets a pane in any placement, and this terminal shows it.
func (c *Core) Launch(ctx context.Context, plan Plan, placement Placement, warn func(string)) (Opened, error) {
	if err := cmp.Or(c.CanLaunch(plan.Harness, placement), canType(plan.Command)); err != nil {
		return Opened{}, err
	}
	if standalone, ok := plan.Command.Standalone(); ok && !c.needsPane(placement) {
		plan.Command = standalone
		id := c.record(plan, os.Getpid(), store.Place{}, warn)
		command, err := c.equipped(plan, id, warn)
		if err != nil {
			endLaunch(c.Store, id)
			return Opened{}, err
		}
		c.sightSelf(plan)
		c.Close() // nothing runs after the process is replaced
		return Opened{}, launch.Replace(c.launchEnv(id), command)
	}
	var spec tmux.Spec
	if here, err := c.Tmux().Here(ctx); err == nil && placement == Beside {
		spec.Beside = &here
	} else if err == nil {
		spec.Session = here.Session
	}
	opened, err := c.OpenPane(ctx, plan, spec, warn)
	if err != nil || placement == Detached {
		return opened, err
	}
	if err := c.Tmux().Focus(ctx, opened.Pane); err != nil {
		return opened, err
	}
	return opened, c.Attach(opened.Pane)
}

// OpenPane is Launch into a pane of the caller's choosing, which does not take the focus.
func (c *Core) OpenPane(ctx context.Context, plan Plan, spec tmux.Spec, warn func(string)) (opened Opened, err error) {
	key := store.Key{Harness: plan.Harness.Info().Name, ID: plan.ID}
	if plan.ID != "" {
		opened.Ref = RefOf(key)
	}
	name, label := c.paneLabel(key, plan.Name.Text, plan.Origin, c.View.NoContent)
	plan.Equipment.Hook = hookFor(plan.Harness)
	opened.Label, spec.Dir, spec.WindowName = label, plan.Command.Dir, cmp.Or(spec.WindowName, name)
	opened.Pane, err = launch.OpenPane(ctx, c.Tmux(), spec, func(pane tmux.Pane) (launch.Order, error) {
		opened.Launch = c.record(plan, pane.PID, placeOf(pane), warn)
		command, err := c.equipped(plan, opened.Launch, warn)
		if err != nil {
			return launch.Order{}, err
		}
		order := launch.NewOrder(c.launchEnv(opened.Launch), command)
		order.Launch, order.NoContent, order.NoCache = opened.Launch, c.View.NoContent, c.NoCache
		pane.Private = c.View.NoContent
		return order, c.Tmux().Adopt(ctx, pane, opened.Launch, label)
	})
	if err != nil && opened.Launch != 0 {
		endLaunch(c.Store, opened.Launch)
	}
	return opened, err
}

func (c *Core) launchEnv(id int64) osenv.Env {
	set := []string{launchVariable + "=" + strconv.FormatInt(id, 10)}
	if c.NoCache {
		set = append(set, noCacheVariable+"=1")
	}
	return c.Env.With(set, []string{noCacheVariable})
}

func placeOf(pane tmux.Pane) store.Place {
	if pane.AutoNamed { // the name changes with every command
		pane.WindowName = ""
	}
	return store.Place{Socket: pane.Socket, Server: pane.Server, Pane: pane.ID, Session: pane.Session, Window: pane.Window, WindowName: pane.WindowName, Layout: pane.Layout}
}

func (c *Core) record(plan Plan, pid int, place store.Place, warn func(string)) int64 {
	l := store.Launch{
		Session: store.Key{Harness: plan.Harness.Info().Name, ID: plan.ID}, Dir: plan.Command.Dir, Model: plan.Model, Permissions: plan.Permissions,
		Started: time.Now(), PID: pid, PIDStarted: proc.Process{PID: pid}.Identity(), Place: place, Name: plan.Name, Origin: plan.Origin,
		Member: plan.Member,
	}
	l.Args, l.LeftOut = harness.Standing(plan.Harness, plan.Args)
	err := c.Store.Update(func(tx *store.Tx) error {
		if err := c.endSuperseded(l.Session, "").apply(tx); err != nil {
			return err
		}
		if err := tx.AddLaunch(&l); err != nil || !plan.Unwritten || plan.ID == "" {
			return err
		}
		return tx.SetUnwritten(l.Session, true)
	})
	if err != nil {
		warn(fmt.Sprintf("this launch, its name and its parent are not recorded: %v", err))
		return 0
	}
	return l.ID
}

func isAlive(l store.Launch) bool { return lives(l.PID, l.PIDStarted) }
