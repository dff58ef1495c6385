package core

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"skein/internal/catalog"
	"skein/internal/safetext"
	"skein/internal/store"
)

const longestName = 200

// ResolveKey is Resolve for what needs no transcript, so it also finds a deleted session that skein has a record of.
func (c *Core) ResolveKey(ctx context.Context, text string) (store.Key, error) {
	if err := c.StoreProblem(); err != nil {
		return store.Key{}, err
	}
	ref, err := c.Resolve(ctx, text)
	if absent, ok := errors.AsType[*AbsentError](err); ok {
		return absent.Session.Key, nil
	} else if err != nil {
		return store.Key{}, err
	}
	return KeyOf(ref.Session), nil
}

// CheckName returns a name as it is kept, or says why it cannot be one.
func CheckName(typed string) (string, error) {
	switch name := safetext.Line(typed); {
	case name == "":
		return "", errors.New("the name is empty")
	case name == ".":
		return "", errors.New(`"." cannot be a name, since as a REF it means the session here`)
	case utf8.RuneCountInString(name) > longestName:
		return "", fmt.Errorf("a name has at most %d characters; longer text suits a note", longestName)
	default:
		return name, nil
	}
}

// Rename names a session, and the panes that show it. An empty name removes the one it has.
func (c *Core) Rename(ctx context.Context, key store.Key, name string) (err error) {
	if name != "" {
		if name, err = CheckName(name); err != nil {
			return err
		}
	}
	if err := c.update(func(tx *store.Tx) error { return tx.SetName(key, store.Name{Text: name}) }); err != nil {
		return err
	}
	c.relabelPanes(ctx)
	return nil
}

// Namesakes returns the other sessions that have a session's name, which is then no REF of its own.
func (c *Core) Namesakes(key store.Key) []*catalog.Session {
	record := c.Stored().Session(key)
	return c.Catalog.Select(func(s *catalog.Session) bool {
		return record != nil && s.Name != "" && strings.EqualFold(s.Name, record.Name.Text) && KeyOf(s) != key
	})
}

// LongestNote is in bytes. Every command loads all notes.
const LongestNote = 1_000_000

// AddNote keeps a note on a session, and returns its id.
func (c *Core) AddNote(key store.Key, text string) (id int64, err error) {
	if len(text) > LongestNote {
		return 0, errors.New("the note is over 1 MB; save it as a file, and note its path")
	} else if text = strings.TrimSpace(text); safetext.Line(text) == "" {
		return 0, errors.New("the note is empty")
	}
	err = c.update(func(tx *store.Tx) (err error) {
		id, err = tx.AddNote(key, text, time.Now())
		return err
	})
	return id, err
}

// RemoveNotes removes all of the notes, or none if one is not the session's.
func (c *Core) RemoveNotes(key store.Key, ids ...int64) error {
	missing := func(id int64) error {
		return fmt.Errorf("%s has no note %d; skein note list shows its notes", RefOf(key), id)
	}
	if len(ids) > 0 && c.Stored().Session(key) == nil {
		return missing(ids[0])
	}
	return c.update(func(tx *store.Tx) error {
		for _, id := range ids {
			if removed, err := tx.RemoveNote(key, id); err != nil {
				return err
			} else if !removed {
				return missing(id)
			}
		}
		return nil
	})
}

// NoteJSON is a note that is ready to be shown.
type NoteJSON struct {
	ID        int64     `json:"id"`
	Harness   string    `json:"harness"`
	SessionID string    `json:"session_id"`
	Text      string    `json:"text"`
	CreatedAt string    `json:"created_at"`
	Time      time.Time `json:"-"`
}

// Notes returns a session's notes, oldest first. It returns nil only if they cannot be read.
func (c *Core) Notes(key store.Key) []NoteJSON {
	if c.StoreProblem() != nil {
		return nil
	}
	notes := []NoteJSON{}
	if record := c.Stored().Session(key); record != nil {
		for _, note := range record.Notes {
			notes = append(notes, NoteJSON{note.ID, key.Harness, key.ID, c.View.Text(note.Text), Timestamp(note.Time), note.Time})
		}
	}
	return notes
}

// AllNotes returns every note, session by session, those of deleted sessions too.
func (c *Core) AllNotes() ([]NoteJSON, error) {
	var notes []NoteJSON
	for _, record := range c.Stored().Sessions {
		notes = append(notes, c.Notes(record.Key)...)
	}
	return notes, c.StoreProblem()
}

// Name returns the name to show beside a session's title: none if skein minted it or it equals the title.
func (v View) Name(s *catalog.Session) string {
	if name := v.Line(s.Name); name != "" && !s.NameMinted && !strings.EqualFold(name, v.Title(s)) {
		return name
	}
	return ""
}

// NoteCount returns how many notes a session has, or nil if that cannot be read.
func NoteCount(s *catalog.Session) *int {
	if s.NotesUnknown {
		return nil
	}
	return new(len(s.Notes))
}
