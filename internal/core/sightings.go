package core

import (
	"cmp"
	"time"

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
		writes = append(writes, c.endSuperseded(a.holding(), a.Pane.Server)...)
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

// holding returns the session that the agent has open, and zero once it has exited.
func (a Agent) holding() store.Key {
	if a.PID == 0 {
		return store.Key{}
	}
	return a.Session
}

// endSuperseded ends the dead launches that restore is never to offer: those of a session that is
// open again, those that a live server has outlived, and those that had no pane. A group ends its own.
func (c *Core) endSuperseded(open store.Key, server string) (writes changes) {
	for _, l := range c.Stored().Launches {
		paneless := l.Place.Pane == "" && (l.Session.ID != "" || l.Origin.Kind == "")
		if l.Member == 0 && (open.ID != "" && l.Session == open || server != "" && l.Place.Server == server || paneless) && !isAlive(l) {
			writes.add(func(tx *store.Tx) error { return tx.EndLaunch(l.ID, time.Now()) })
		}
	}
	return writes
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
