package store

import (
	"cmp"
	"time"

	"skein/internal/session"
)

// Launch is one start of a CLI: a spec from which a command can be made again, and where it ran.
type Launch struct {
	ID int64
	// Session is the one that the process holds now. Its ID is empty until the CLI has minted one.
	Session     Key
	Dir, Model  string
	Permissions session.Permissions
	// Args are those of the person's own arguments that can be passed again. LeftOut names the other flags.
	Args, LeftOut []string
	Started       time.Time
	Ended         time.Time // when it was quit or closed; zero after a reboot or a killed tmux server

	// The CLI's process, or the one that watches over it in a pane.
	PID        int
	PIDStarted string // tells it from a later process with that pid

	Place Place // zero if the CLI replaced skein's process

	Member int64 // set if it is an agent of a group

	// Name and Origin wait here until the session's id is known.
	Name   Name
	Origin Origin
}

// Place is a tmux pane.
type Place struct {
	Socket     string
	Server     string // differs for each server that has used the socket
	Pane       string
	Session    string
	Window     string
	WindowName string
	Layout     string // of its window
}

func (t *Tx) launches(condition string, args ...any) ([]Launch, error) {
	return query(t, func(l *Launch) []any {
		return []any{
			&l.ID, &l.Member, &l.Session.Harness, &l.Session.ID, &l.Dir, &l.Model, &l.Permissions, millis{&l.Started}, millis{&l.Ended}, &l.PID, &l.PIDStarted,
			&l.Place.Socket, &l.Place.Server, &l.Place.Pane, &l.Place.Session, &l.Place.Window, &l.Place.WindowName, &l.Place.Layout,
			&l.Name.Text, &l.Name.Minted, &l.Origin.Kind, &l.Origin.Parent.Harness, &l.Origin.Parent.ID, &l.Origin.Entry, millis{&l.Origin.Time},
			words{&l.Args}, words{&l.LeftOut},
		}
	}, `select id, member, harness, session, dir, model, permissions, started, ended, pid, pid_started,
		socket, server, pane, tmux_session, window, window_name, layout, name, minted, kind, parent_harness, parent_id, entry, started, args, left_out
		from launches where `+condition+` order by id`, args...)
}

// Launch returns a launch, ended or not, or nil.
func (t *Tx) Launch(id int64) (*Launch, error) {
	found, err := t.launches("id = ?", id)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// AddLaunch records a launch and sets its ID. If the session's id is known, the
// session gets the launch's name, origin and spec at once.
func (t *Tx) AddLaunch(l *Launch) (err error) {
	const keptFor = 90 * 24 * time.Hour
	if err := t.exec(`delete from launches where ended between 1 and ?`, l.Started.Add(-keptFor).UnixMilli()); err != nil {
		return err
	}
	l.ID, err = t.insert(`insert into launches (harness, session, dir, model, permissions, started, pid, pid_started,
		socket, server, pane, tmux_session, window, window_name, layout, name, minted, kind, parent_harness, parent_id, entry, args, left_out)
		values (?, '', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		l.Session.Harness, l.Dir, l.Model, l.Permissions, l.Started.UnixMilli(), l.PID, l.PIDStarted,
		l.Place.Socket, l.Place.Server, l.Place.Pane, l.Place.Session, l.Place.Window, l.Place.WindowName, l.Place.Layout,
		l.Name.Text, l.Name.Minted, l.Origin.Kind, l.Origin.Parent.Harness, l.Origin.Parent.ID, l.Origin.Entry, words{&l.Args}, words{&l.LeftOut})
	if err == nil {
		err = cmp.Or(t.enlist(l), t.shareLayout(l.Place))
	}
	if err != nil || l.Session.ID == "" {
		return err
	}
	return t.Bind(l.ID, l.Session.ID)
}

// Bind records which session a launch holds. Its first session gets its name and origin;
// a later one, as after /clear, gets only its spec.
func (t *Tx) Bind(launch int64, id string) error {
	l, err := t.Launch(launch)
	if l == nil || l.Session.ID == id {
		return err
	}
	key := Key{l.Session.Harness, id}
	if l.Session.ID == "" && l.Name.Text != "" {
		if err := t.SetName(key, l.Name); err != nil {
			return err
		}
	}
	if l.Session.ID == "" && l.Origin.Kind != "" {
		if err := t.SetOrigin(key, l.Origin); err != nil {
			return err
		}
	}
	if err := t.set(key, "dir = ?, model = ?, permissions = ?", l.Dir, l.Model, l.Permissions); err != nil {
		return err
	}
	if err := t.bindMember(l, key); err != nil {
		return err
	}
	return t.exec(`update launches set session = ? where id = ?`, id, launch)
}

// SetLaunchName changes the name that waits for a launch's session.
func (t *Tx) SetLaunchName(launch int64, name Name) error {
	return t.exec(`update launches set name = ?, minted = ? where id = ?`, name.Text, name.Minted, launch)
}

// MoveLaunch records where a launch's pane is now.
func (t *Tx) MoveLaunch(launch int64, to Place) error {
	return cmp.Or(
		t.exec(`update launches set tmux_session = ?, window = ?, window_name = ? where id = ?`, to.Session, to.Window, to.WindowName, launch),
		t.shareLayout(to))
}

// shareLayout gives all that is recorded in a window the layout that it was last seen with.
func (t *Tx) shareLayout(seen Place) error {
	if seen.Window == "" {
		return nil
	}
	const change = ` set layout = ? where server = ? and window = ?`
	return cmp.Or(
		t.exec(`update launches`+change+` and ended = 0`, seen.Layout, seen.Server, seen.Window),
		t.exec(`update sightings`+change, seen.Layout, seen.Server, seen.Window))
}

// EndLaunch records that a launch is over, and is not to be restored.
func (t *Tx) EndLaunch(launch int64, at time.Time) error {
	return t.exec(`update launches set ended = ? where id = ? and ended = 0`, at.UnixMilli(), launch)
}
