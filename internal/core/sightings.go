package core

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/proc"
	"skein/internal/store"
	"skein/internal/tmux"
)

// changes collects writes, so that a look that learned nothing writes nothing.
type changes []func(*store.Tx) error

func (w *changes) add(change func(*store.Tx) error) { *w = append(*w, change) }

func (w changes) apply(tx *store.Tx) (err error) {
	for _, change := range w {
		err = cmp.Or(err, change(tx))
	}
	return err
}

func lives(pid int, identity string) bool {
	return identity != "" && proc.Process{PID: pid}.Identity() == identity
}

func newSighting(key store.Key, pid int, dir string, pane tmux.Pane) store.Sighting {
	host := cmp.Or(pane.ServerPID(), 1)
	return store.Sighting{
		Session: key, Dir: dir, PID: pid, PIDStarted: proc.Process{PID: pid}.Identity(),
		Host: host, HostStarted: proc.Process{PID: host}.Identity(), Place: placeOf(pane),
	}
}

// sightingOf returns the record of an agent's process, or zero.
func (c *Core) sightingOf(a Agent) store.Sighting {
	for _, s := range c.Stored().Sightings {
		if s.Place.Server == a.Pane.Server && s.Place.Pane == a.Pane.ID && a.PID != 0 && lives(s.PID, s.PIDStarted) && (proc.Process{PID: s.PID}).Below(a.PID) {
			return s
		}
	}
	return store.Sighting{}
}

// remember stores what a look at the panes has shown: which session each holds, and where it is.
func (c *Core) remember(agents []Agent) {
	var writes changes
	for _, a := range agents {
		if a.Launch != 0 && a.launch.Ended.IsZero() && a.launch.Place != placeOf(a.Pane) {
			writes.add(func(tx *store.Tx) error { return tx.MoveLaunch(a.Launch, placeOf(a.Pane)) })
		}
		if a.Session.ID == "" || a.PID == 0 {
			continue
		}
		for _, l := range c.Stored().Launches {
			inPlace := l.Place.Pane == "" && l.PID == a.PID && isAlive(l)
			if written := c.Find(a.Session) != nil; inPlace && l.Session != a.Session || l.ID == a.Launch && a.launch.Session != a.Session {
				writes.add(func(tx *store.Tx) error { return follow(tx, l.ID, a.Session, written) })
			}
		}
		before, now := c.sightingOf(a), newSighting(a.Session, a.PID, a.CWD, a.Pane)
		if now.Launch = a.Launch; before.Session == a.Session {
			now.Looked = before.Looked
		}
		if now != before {
			writes.add(func(tx *store.Tx) error { return tx.Sight(now) })
		}
	}
	if len(writes) > 0 {
		_ = c.update(writes.apply) // the next look tries again
	}
}

// follow binds a launch to the session that it holds now.
func follow(tx *store.Tx, launch int64, key store.Key, written bool) error {
	return cmp.Or(tx.Bind(launch, key.ID), tx.SetUnwritten(key, !written))
}

// markLooked records that the person has seen how an agent's turn ended.
func (c *Core) markLooked(a Agent) {
	if s := c.sightingOf(a); s.Session == a.Session && a.Session.ID != "" {
		s.Looked = time.Now()
		_ = c.update(func(tx *store.Tx) error { return tx.Sight(s) }) // at worst it stays listed as finished
	}
}

// noteRunning records, for restore, the sessions that terminals have open, and forgets those that were
// quit. It uses only what the walk has found, and writes only when one has come or gone.
func (c *Core) noteRunning() {
	var writes changes
	var alive []store.Sighting
	for _, s := range c.Stored().Sightings {
		if lives(s.PID, s.PIDStarted) {
			alive = append(alive, s)
		} else if s.Launch != 0 || s.HostStarted == "" || lives(s.Host, s.HostStarted) {
			writes.add(func(tx *store.Tx) error { return tx.Unsight(s) })
		}
	}
	for _, h := range all.Harnesses() {
		for _, holder := range c.Catalog.Holders(h) {
			key := store.Key{Harness: h.Info().Name, ID: holder.ID}
			if sighting, ok := c.newlySeen(h, holder, key, alive); ok {
				alive = append(alive, sighting)
				writes.add(func(tx *store.Tx) error { return tx.Sight(sighting) })
			}
		}
	}
	if len(writes) > 0 {
		_ = c.Store.Update(writes.apply) // the next command tries again
	}
}

func (c *Core) newlySeen(h harness.Harness, holder harness.Holder, key store.Key, known []store.Sighting) (store.Sighting, bool) {
	process := proc.Process{PID: holder.PID}
	_, current := h.(harness.StatusKeeper) // other evidence outlasts /clear
	if holder.Unsure || holder.ID == "" || holder.PID == 0 ||
		slices.ContainsFunc(known, func(s store.Sighting) bool { return s.Session == key }) ||
		slices.ContainsFunc(c.Stored().Launches, func(l store.Launch) bool { return l.Session == key && l.Place.Pane != "" && isAlive(l) }) ||
		!process.Foreground(holder.PID) || // an editor's or a daemon's, which no pane would bring back
		!current && slices.ContainsFunc(known, func(s store.Sighting) bool { return process.Below(s.PID) }) {
		return store.Sighting{}, false
	}
	env := process.Env()
	pane := c.paneOf(env.Get("TMUX"), env.Get("TMUX_PANE"))
	sighting := newSighting(key, holder.PID, env.Dir, pane)
	sighting.Launch = int64(pane.Launch)
	return sighting, true
}

// paneOf returns the pane that a process's TMUX and TMUX_PANE name, or zero.
func (c *Core) paneOf(server, id string) tmux.Pane {
	socket, rest, _ := strings.Cut(server, ",")
	if socket == "" || id == "" {
		return tmux.Pane{}
	}
	pane, err := tmux.Server{Env: c.Env, Socket: socket}.Pane(context.Background(), id)
	if err != nil || !strings.HasPrefix(rest, strconv.Itoa(pane.ServerPID())+",") {
		return tmux.Pane{}
	}
	return pane
}

// sightSelf records the agent that is about to replace this process.
func (c *Core) sightSelf(plan Plan) {
	if self := os.Getpid(); plan.ID != "" && (proc.Process{PID: self}).Foreground(self) {
		key := store.Key{Harness: plan.Harness.Info().Name, ID: plan.ID}
		sighting := newSighting(key, self, plan.Command.Dir, c.paneOf(c.Env.Get("TMUX"), c.Env.Get("TMUX_PANE")))
		_ = c.Store.Update(func(tx *store.Tx) error { return tx.Sight(sighting) }) // record has warned of a database that fails
	}
}
