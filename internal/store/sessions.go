package store

import (
	"errors"
	"time"

	"skein/internal/session"
)

// Kind says how a session came from another.
type Kind string

// The kinds of descent.
const (
	Fork    Kind = "fork"   // a copy from the tip
	Branch  Kind = "branch" // a copy from an earlier entry
	Carry   Kind = "carry"
	Compact Kind = "compact"
)

// Origin is where skein made a session from. The zero value means that skein did not.
type Origin struct {
	Kind   Kind
	Parent Key
	Entry  string // the branch point: the last entry of the parent that the child holds
	Time   time.Time
}

// Name is what a session was named through skein.
type Name struct {
	Text   string
	Minted bool // skein chose it, not a person
}

// Session is what skein knows of a session beyond its transcript, which need not exist.
type Session struct {
	Key
	Name   Name
	Hidden bool // left behind by a headless call, and never listed
	Origin Origin
	// Unwritten is set from a launch until a transcript is first seen. It tells a
	// session that can be made again from one that was deleted.
	Unwritten bool
	// The spec of its last launch. Permissions is zero if no launch named a level.
	Dir, Model  string
	Permissions session.Permissions
	Notes       []Note // oldest first
	Membership  Membership
}

// Note is a person's remark on a session.
type Note struct {
	ID   int64 // never used again, on any session
	Text string
	Time time.Time
}

// Snapshot is all that a listing needs from the database.
type Snapshot struct {
	Sessions  []Session
	Launches  []Launch // those that have not ended, oldest first
	Sightings []Sighting
	byKey     map[Key]*Session
}

// Session returns what is known of a session, or nil.
func (s *Snapshot) Session(key Key) *Session { return s.byKey[key] }

// Read takes a snapshot. After an error it is empty.
func (s Store) Read() (*Snapshot, error) {
	snapshot := &Snapshot{}
	if err := s.View(snapshot.read); err != nil {
		return &Snapshot{}, err
	}
	return snapshot, nil
}

func (s *Snapshot) read(tx *Tx) (err error) {
	s.Sessions, err = query(tx, func(s *Session) []any {
		return []any{
			&s.Harness, &s.ID, &s.Name.Text, &s.Name.Minted, &s.Hidden, &s.Dir, &s.Model, &s.Permissions,
			&s.Origin.Kind, &s.Origin.Parent.Harness, &s.Origin.Parent.ID, &s.Origin.Entry, millis{&s.Origin.Time}, &s.Unwritten,
			&s.Membership.Member, &s.Membership.Group, &s.Membership.Role, &s.Membership.Kind, &s.Membership.Standing,
		}
	}, `select harness, id, name, minted, hidden, dir, model, permissions, kind, parent_harness, parent_id, entry, made, unwritten,
		member, group_id, role, role_kind, standing from sessions`)
	if err != nil {
		return err
	}
	s.byKey = make(map[Key]*Session, len(s.Sessions))
	for i := range s.Sessions {
		s.byKey[s.Sessions[i].Key] = &s.Sessions[i]
	}
	type keyed struct {
		Key
		note Note
	}
	notes, err := query(tx, func(n *keyed) []any { return []any{&n.Harness, &n.ID, &n.note.ID, &n.note.Text, millis{&n.note.Time}} },
		`select harness, session, id, text, made from notes order by id`)
	if err != nil {
		return err
	}
	for _, n := range notes {
		if owner := s.byKey[n.Key]; owner != nil {
			owner.Notes = append(owner.Notes, n.note)
		}
	}
	if s.Sightings, err = tx.sightings(); err != nil {
		return err
	}
	s.Launches, err = tx.launches("ended = 0")
	return err
}

// set changes columns of a session's row, which it adds if there is none.
func (t *Tx) set(key Key, assignments string, values ...any) error {
	if err := t.exec(`insert or ignore into sessions (harness, id) values (?, ?)`, key.Harness, key.ID); err != nil || assignments == "" {
		return err
	}
	return t.exec(`update sessions set `+assignments+` where harness = ? and id = ?`, append(values, key.Harness, key.ID)...)
}

// SetName names a session. An empty name removes it.
func (t *Tx) SetName(key Key, name Name) error {
	return t.set(key, "name = ?, minted = ?", name.Text, name.Minted)
}

// Hide keeps a session out of every listing. It may be called before the session exists.
func (t *Tx) Hide(key Key) error { return t.set(key, "hidden = 1") }

// SetOrigin records where a session came from.
func (t *Tx) SetOrigin(child Key, origin Origin) error {
	return t.set(child, "kind = ?, parent_harness = ?, parent_id = ?, entry = ?, made = ?",
		origin.Kind, origin.Parent.Harness, origin.Parent.ID, origin.Entry, origin.Time.UnixMilli())
}

// SetUnwritten records whether a session's CLI has yet to write its transcript.
func (t *Tx) SetUnwritten(key Key, unwritten bool) error {
	return t.set(key, "unwritten = ?", unwritten)
}

// AddNote adds a note and returns its id.
func (t *Tx) AddNote(key Key, text string, at time.Time) (int64, error) {
	if err := t.set(key, ""); err != nil {
		return 0, err
	}
	return t.insert(`insert into notes (harness, session, text, made) values (?, ?, ?, ?)`, key.Harness, key.ID, text, at.UnixMilli())
}

// RemoveNote removes one of a session's notes, and reports whether it was there.
func (t *Tx) RemoveNote(key Key, id int64) (bool, error) {
	removed, err := query(t, func(id *int64) []any { return []any{id} },
		`delete from notes where harness = ? and session = ? and id = ? returning id`, key.Harness, key.ID, id)
	return len(removed) > 0, err
}

// Forget removes a session's name, notes, origin and launches.
func (t *Tx) Forget(key Key) error {
	return errors.Join(
		t.exec("delete from sessions where harness = ? and id = ?", key.Harness, key.ID),
		t.exec("delete from notes where harness = ? and session = ?", key.Harness, key.ID),
		t.exec("delete from launches where harness = ? and session = ?", key.Harness, key.ID),
	)
}
