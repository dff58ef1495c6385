package catalog

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/store"
)

// Session is one conversation: a transcript, its subagents', and what is known of it elsewhere.
// Its own fields take precedence over those of its transcript's Summary.
type Session struct {
	*Transcript
	Helpers []*Transcript // its subagents' transcripts, and any earlier parts of its own

	ID         string
	ShortID    string // the shortest prefix, of eight or more characters, that no other id has
	Title      string // as recorded; see Label
	CWD        string
	ParentID   string
	Parent     *Session // nil if there is none, or it is no longer on record
	LastActive time.Time
	State      State
	PID        int // of the process that holds it, where known
	Archived   bool
	*Amendment
}

// Amendment is what the stores do not know of a session. Most sessions share an empty one, so replace it and never change it.
type Amendment struct {
	Host       string // set only for a session that another machine described; it has no transcript here
	Name       string // given through skein
	NameMinted bool   // skein chose the name, not a person
	Notes      []Note // oldest first, and not yet masked
	// NotesUnknown says that the user's database could not be read, so Notes is not to be counted.
	NotesUnknown bool
	Origin       store.Origin // zero unless skein made it from another session
	// Granted is the level that skein launched it with, if the CLI's own record cannot tell it. A launch passes it on.
	Granted session.Permissions
	// Membership is zero unless it is an agent's of a group.
	Membership store.Membership
}

var unamended = new(Amendment)

// Note is a person's remark on a session.
type Note = store.Note

// Label is what a session is called: its recorded title, else its first prompt, else its folder's name.
func (s *Session) Label() string {
	if s.Title != "" {
		return s.Title
	}
	return cmp.Or(s.FirstPrompt(), s.FolderName())
}

// FolderName is the last part of the session's folder, or its short id if the folder is unknown.
func (s *Session) FolderName() string { return cmp.Or(session.FolderName(s.CWD), s.ShortID) }

// Ref names the session beyond doubt.
func (s *Session) Ref() string { return s.Harness.Info().Program + ":" + s.ID }

// Transcripts returns the session's own transcript, then its subagents'.
func (s *Session) Transcripts() []*Transcript {
	return append([]*Transcript{s.Transcript}, s.Helpers...)
}

// Tokens adds up the session's usage, its subagents' included.
func (s *Session) Tokens() (total session.Tokens) {
	for _, t := range s.Transcripts() {
		total = total.Plus(t.Summary().Tokens)
	}
	return total
}

// Files lists the files that the session or its subagents edited.
func (s *Session) Files() []string {
	files := []string{}
	seen := map[string]bool{}
	for file := range s.Edits() {
		if !seen[file] {
			seen[file], files = true, append(files, file)
		}
	}
	return files
}

// Edits is Files, in which one may come twice.
func (s *Session) Edits() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, t := range s.Transcripts() {
			for _, file := range t.Detail().Files {
				if !yield(session.JoinPath(cmp.Or(t.cwd, s.CWD), file)) {
					return
				}
			}
		}
	}
}

// Permissions returns the level that the session last ran with.
func (s *Session) Permissions() session.Permissions {
	return cmp.Or(s.Granted, s.Harness.Level(s.Summary().Mode))
}

// Target describes the session to its harness, for a launch.
func (s *Session) Target() harness.Target {
	summary := s.Summary()
	return harness.Target{Source: s.Source, ID: s.ID, CWD: s.CWD, Model: summary.Model, Mode: summary.Mode}
}

// Sessions returns all sessions, archived ones too, in the order of their ids.
// They are put together anew after any read, so earlier pointers go stale.
func (c *Catalog) Sessions() []*Session {
	if c.stale.Swap(false) || c.byID == nil {
		c.assemble()
	}
	return c.byID
}

// Remove takes a session out of the catalogue. It is for Options.Amend.
func (c *Catalog) Remove(gone *Session) {
	c.byID = slices.DeleteFunc(c.byID, func(s *Session) bool { return s == gone })
	for _, s := range c.byID {
		if s.Parent == gone {
			s.Parent, s.ParentID = nil, ""
		}
	}
	for _, t := range c.Transcripts {
		if t.Session == gone {
			t.Session = nil
		}
	}
}

// Select returns the sessions that keep accepts, newest activity first.
func (c *Catalog) Select(keep func(*Session) bool) []*Session {
	sessions, _ := c.selectFirst(math.MaxInt, keep)
	return sessions
}

// selectFirst returns the first n of Select, and how many there are in all.
func (c *Catalog) selectFirst(n int, keep func(*Session) bool) (_ []*Session, total int) {
	// Plain numbers sort faster than pairs, so each is an age above an index.
	const indexBits, latest = 22, 1<<42 - 1 // four million sessions, until the year 2109
	all := c.Sessions()
	kept, bar := make([]uint64, 0, min(len(all)/4, n)*4+4), uint64(math.MaxUint64)
	for i, s := range all {
		if !keep(s) {
			continue
		}
		total++
		if k := uint64(latest-min(max(s.LastActive.UnixMilli(), 0), latest))<<indexBits | uint64(i); k < bar {
			if kept = append(kept, k); len(kept)/4 > n { // what is past the first n so far stays past them
				slices.Sort(kept)
				kept, bar = kept[:n], kept[n]
			}
		}
	}
	slices.Sort(kept)
	sessions := make([]*Session, min(n, len(kept)))
	for i := range sessions {
		sessions[i] = all[kept[i]&(1<<indexBits-1)]
	}
	return sessions, total
}

// WithPrefix returns the sessions whose id starts with prefix. A nil harness means any.
func (c *Catalog) WithPrefix(h harness.Harness, prefix string) (found []*Session) {
	all := c.Sessions()
	first, _ := slices.BinarySearchFunc(all, prefix, func(s *Session, id string) int { return strings.Compare(s.ID, id) })
	for _, s := range all[first:] {
		if !strings.HasPrefix(s.ID, prefix) {
			break
		}
		if h == nil || s.Harness == h {
			found = append(found, s)
		}
	}
	return found
}

// Find returns a harness's session by its whole id, or nil.
func (c *Catalog) Find(h harness.Harness, id string) *Session {
	if id == "" {
		return nil
	}
	if found := c.WithPrefix(h, id); len(found) > 0 && found[0].ID == id {
		return found[0]
	}
	return nil
}

// Reassemble has the sessions put together anew, for when Options.Amend has more to add.
func (c *Catalog) Reassemble() { c.stale.Store(true) }

// Retain leaves out the sessions that keep refuses, until they are next put together.
func (c *Catalog) Retain(keep func(*Session) bool) {
	c.byID = slices.DeleteFunc(slices.Clone(c.Sessions()), func(s *Session) bool { return !keep(s) })
}
