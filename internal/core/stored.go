package core

import (
	"cmp"
	"fmt"
	"strings"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/store"
)

// Stored returns the database as it was when the Core opened. It is empty if there is a StoreProblem.
func (c *Core) Stored() *store.Snapshot {
	snapshot, _ := c.stored()
	return snapshot
}

// StoreProblem says why the database could not be read. Names and counts of notes are then unknown.
func (c *Core) StoreProblem() error {
	_, err := c.stored()
	return err
}

// KeyOf names a session to the database.
func KeyOf(s *catalog.Session) store.Key { return store.Key{Harness: s.Harness.Info().Name, ID: s.ID} }

// Find returns the session with a key, or nil if it has no transcript.
func (c *Core) Find(key store.Key) *catalog.Session {
	h, err := all.Find(key.Harness)
	if err != nil {
		return nil
	}
	return c.Catalog.Find(h, key.ID)
}

// RefOf spells a key as a REF.
func RefOf(key store.Key) string {
	if h, err := all.Find(key.Harness); err == nil {
		return h.Info().Program + ":" + key.ID
	}
	return key.ID
}

// Hide keeps the session that a headless call leaves behind out of every listing. Call it before the CLI runs, if the id is known.
func (c *Core) Hide(h harness.Harness, id string) error {
	return c.Store.Update(func(tx *store.Tx) error { return tx.Hide(store.Key{Harness: h.Info().Name, ID: id}) })
}

// amend merges the database into the catalogue's sessions.
func (c *Core) amend(sessions *catalog.Catalog) {
	if c.StoreProblem() != nil {
		unknown := &catalog.Amendment{NotesUnknown: true}
		for _, s := range sessions.Sessions() {
			s.Amendment = unknown
		}
	}
	records := c.Stored().Sessions
	for _, record := range records {
		if record.Hidden {
			if s := c.Find(record.Key); s != nil {
				sessions.Remove(s)
			}
		}
	}
	for _, record := range records {
		s := c.Find(record.Key)
		if s == nil {
			continue
		}
		s.Amendment = &catalog.Amendment{
			Name: record.Name.Text, NameMinted: record.Name.Minted, Notes: record.Notes, Membership: record.Membership,
			Origin: record.Origin, Granted: harness.Granted(s.Harness, s.Summary().Mode, record.Permissions),
		}
		if s.Origin.Kind != "" {
			if !s.LastPrompt().After(s.Origin.Time) { // any mode in its transcript is still its parent's
				s.Granted = cmp.Or(record.Permissions, s.Granted)
			}
			s.ParentID, s.Parent = s.Origin.Parent.ID, c.Find(s.Origin.Parent)
		}
	}
	c.releaseLeft(sessions)
	for _, l := range c.Stored().Launches {
		if s := c.Find(l.Session); s != nil && s.State != catalog.Running && isAlive(l) {
			s.State, s.PID = catalog.Running, l.PID
		}
	}
}

// noteWritten records that transcripts have appeared, so that one deleted later is not taken for unwritten.
func (c *Core) noteWritten() {
	var written []store.Key
	for _, record := range c.Stored().Sessions {
		if record.Unwritten && c.Find(record.Key) != nil {
			written = append(written, record.Key)
		}
	}
	if len(written) == 0 {
		return
	}
	_ = c.Store.Update(func(tx *store.Tx) (err error) { // the next command tries again
		for _, key := range written {
			err = cmp.Or(err, tx.SetUnwritten(key, false))
		}
		return err
	})
}

// AbsentError reports a REF that names a session which is in the database but has no transcript.
// If the session is Unwritten and has an Origin, it can be made again from Origin.Parent at Origin.Entry,
// under the same id and with its Name, Dir, Model and Permissions.
type AbsentError struct{ Session store.Session }

func (e *AbsentError) Error() string {
	if e.Session.Unwritten {
		return fmt.Sprintf("%s has no transcript, since it was never prompted", RefOf(e.Session.Key))
	}
	return fmt.Sprintf("%s is no longer on record; skein still has its name and notes", RefOf(e.Session.Key))
}

// Is makes it a kind of ErrNoSession.
func (e *AbsentError) Is(target error) bool { return target == ErrNoSession }

// absent looks for the one session without a transcript that has this id, prefix or name.
// Unless exact, part of its name will do. A name that a listed session has is that session's.
func (c *Core) absent(h harness.Harness, text string, exact bool) *AbsentError {
	var found []store.Session
	for _, record := range c.Stored().Sessions {
		named := strings.EqualFold(record.Name.Text, text)
		switch {
		case record.Hidden, h != nil && record.Harness != h.Info().Name:
		case c.Find(record.Key) != nil:
			if named {
				return nil
			}
		case named, record.ID == text, len(text) >= minIDPrefix && strings.HasPrefix(record.ID, strings.ToLower(text)),
			len(text) >= minIDPrefix && strings.HasPrefix(record.ID, text),
			!exact && strings.Contains(strings.ToLower(record.Name.Text), strings.ToLower(text)):
			found = append(found, record)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return &AbsentError{found[0]}
}
