package core

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/proc"
	"skein/internal/store"
	"skein/internal/tmux"
)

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

// releaseLeft corrects the state of sessions that only a command line names, where the process is known to have moved on.
func (c *Core) releaseLeft(sessions *catalog.Catalog) {
	stored := c.Stored()
	for _, h := range all.Harnesses() {
		if _, current := h.(harness.StatusKeeper); current {
			continue
		}
		for _, holder := range sessions.Holders(h) {
			s, process := sessions.Find(h, holder.ID), proc.Process{PID: holder.PID}
			if s == nil || s.PID != holder.PID || !holder.Locked.IsZero() {
				continue
			}
			movedOn := func(key store.Key, pid int, started string) bool {
				return key.Harness == h.Info().Name && key.ID != "" && key.ID != s.ID && process.Below(pid) && process.Foreground(pid) && lives(pid, started)
			}
			if slices.ContainsFunc(stored.Launches, func(l store.Launch) bool { return movedOn(l.Session, l.PID, l.PIDStarted) }) ||
				slices.ContainsFunc(stored.Sightings, func(seen store.Sighting) bool {
					return seen.Launch == 0 && movedOn(seen.Session, seen.PID, seen.PIDStarted)
				}) {
				s.State, s.PID = catalog.Resumable, 0
			}
		}
	}
}

// reportsItsSession says whether a process is the agent of a launch whose hooks tell which session it holds.
func (c *Core) reportsItsSession(h harness.Harness, pid int) bool {
	process := proc.Process{PID: pid}
	return slices.ContainsFunc(c.Stored().Launches, func(l store.Launch) bool {
		return l.Session.Harness == h.Info().Name && process.Below(l.PID) && process.Foreground(l.PID) && isAlive(l) && lastHeard(c.Env, l.ID).Session != ""
	})
}
