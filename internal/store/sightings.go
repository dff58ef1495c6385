package store

import (
	"cmp"
	"time"
)

// Sighting is a session that was last seen running, whoever started it.
type Sighting struct {
	Session Key
	Launch  int64 // zero unless skein opened its pane
	Dir     string
	Looked  time.Time // the end of the last turn that the person has looked at

	PID        int
	PIDStarted string
	// Host is the process that it could not outlive: its tmux server, else the system's first.
	Host        int
	HostStarted string
	Place       Place // zero outside tmux
}

func (t *Tx) sightings() ([]Sighting, error) {
	return query(t, func(s *Sighting) []any {
		return []any{
			&s.Session.Harness, &s.Session.ID, &s.Launch, &s.Dir, millis{&s.Looked}, &s.PID, &s.PIDStarted, &s.Host, &s.HostStarted,
			&s.Place.Socket, &s.Place.Server, &s.Place.Pane, &s.Place.Session, &s.Place.Window, &s.Place.WindowName, &s.Place.Layout,
		}
	}, `select harness, session, launch, dir, looked, pid, pid_started, host, host_started,
		socket, server, pane, tmux_session, window, window_name, layout from sightings`)
}

// Sight records a sighting, in place of any of the same session, process or pane.
func (t *Tx) Sight(s Sighting) error {
	if err := t.exec(`delete from sightings where pid = ? and pid_started = ? or pane != '' and server = ? and pane = ?`,
		s.PID, s.PIDStarted, s.Place.Server, s.Place.Pane); err != nil {
		return err
	}
	err := t.exec(`insert or replace into sightings values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		s.Session.Harness, s.Session.ID, s.Launch, s.Dir, max(0, s.Looked.UnixMilli()), s.PID, s.PIDStarted, s.Host, s.HostStarted,
		s.Place.Socket, s.Place.Server, s.Place.Pane, s.Place.Session, s.Place.Window, s.Place.WindowName, s.Place.Layout)
	return cmp.Or(err, t.shareLayout(s.Place))
}

// Unsight forgets a sighting, unless the session has been seen in another process since.
func (t *Tx) Unsight(s Sighting) error {
	return t.exec(`delete from sightings where harness = ? and session = ? and pid = ?`, s.Session.Harness, s.Session.ID, s.PID)
}
