package catalog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skein/internal/session"
)

const minShortID = 8

// ID is the id of the session, or of the subagent, that it records.
func (t *Transcript) ID() string { return t.id }

// latest returns the transcript's last activity or, until it is read, the latest that it could be.
func (t *Transcript) latest() time.Time {
	if !t.pending() {
		return t.LastEntry()
	}
	bound := t.Source.Modified.Add(2 * time.Second) // some file systems round times down
	if t.Source.Modified.IsZero() || t.LastEntry().After(bound) {
		return time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return bound
}

// assemble turns transcripts into sessions.
func (c *Catalog) assemble() {
	sessions := slices.Grow(c.cache.room, len(c.Transcripts))
	c.cache.room = nil
	c.byID = make([]*Session, 0, len(c.Transcripts))
	var helpers, keptHelpers []*Transcript
	for _, t := range c.Transcripts {
		switch t.Session = nil; {
		case t.Err != nil:
		case t.IsHelper() && t.Source.Kept:
			keptHelpers = append(keptHelpers, t)
		case t.IsHelper():
			helpers = append(helpers, t)
		case t.Spoken() && t.ID() != "":
			sessions = append(sessions, Session{Transcript: t, Amendment: unamended, ID: t.ID(), LastActive: t.latest()})
			c.byID = append(c.byID, &sessions[len(sessions)-1])
		}
	}
	slices.SortFunc(c.byID, func(a, b *Session) int {
		if order := strings.Compare(a.ID, b.ID); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Harness.Info().Name, b.Harness.Info().Name), betterCopy(a, b))
	})
	c.mergeCopies()
	for i, s := range c.byID {
		s.Title, s.CWD = s.title, cmp.Or(s.Source.CWD, s.cwd)
		if s.Source.Kept { // its place in the store may stand for another folder by now
			s.CWD = cmp.Or(s.cwd, s.CWD)
		}
		if s.Source.Title != "" {
			s.Title = ownTitle(mask(s.Source.Title))
		}
		s.ParentID, s.Archived = s.elder, s.Source.Archived || s.is(archived)
		s.ShortID = c.shortID(i)
	}
	c.attachHelpers(append(helpers, keptHelpers...))
	c.findHashedFolders()
	c.linkForks()
	c.markStates()
	if c.options.Amend != nil {
		c.options.Amend(c)
	}
}

// betterCopy orders transcripts of one id so that the one with the whole conversation is first.
func betterCopy(a, b *Session) int {
	last := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	return cmp.Or(last(a.Source.Kept)-last(b.Source.Kept), // what the CLI has is what it would resume
		b.LastActive.Compare(a.LastActive), last(a.Source.Superseded)-last(b.Source.Superseded), b.Summary().Prompts-a.Summary().Prompts,
		cmp.Compare(b.Source.Size, a.Source.Size), strings.Compare(a.Source.Path, b.Source.Path))
}

func (c *Catalog) mergeCopies() {
	kept := c.byID[:0]
	for _, s := range c.byID {
		if s.Session = original(kept, s); s.Session == s {
			kept = append(kept, s)
		} else if s.precedes(s.Session) {
			s.Session.Helpers = append(s.Session.Helpers, s.Transcript)
		}
	}
	c.byID = kept
}

// precedes tells an earlier part of a session from a copy of it. Some old formats began a new file at a compaction.
func (s *Session) precedes(rest *Session) bool {
	return s.Source.Superseded && !s.Source.Kept && s.Started().Before(rest.Started()) &&
		(s.pending() || s.LastEntry().Before(rest.Started()))
}

// original returns the session, at the end of sorted, of which s is a copy; else s.
func original(sorted []*Session, s *Session) *Session {
	for i := len(sorted) - 1; i >= 0 && sorted[i].ID == s.ID && sorted[i].Harness == s.Harness; i-- {
		if !s.Harness.Info().ReusesIDs || sorted[i].Started().Equal(s.Started()) {
			return sorted[i]
		}
	}
	return s
}

func (c *Catalog) shortID(i int) string {
	id, length := c.byID[i].ID, minShortID
	for _, j := range [...]int{i - 1, i + 1} {
		if j < 0 || j == len(c.byID) {
			continue
		}
		other, shared := c.byID[j].ID, 0
		for shared < min(len(id), len(other)) && id[shared] == other[shared] {
			shared++
		}
		length = max(length, shared+1)
	}
	return id[:min(length, len(id))]
}

// attachHelpers gives each subagent's transcript to the session at the top of its chain.
func (c *Catalog) attachHelpers(helpers []*Transcript) {
	ownerOf := func(t *Transcript) string { return cmp.Or(t.Source.Owner, t.elder) }
	nested := make(map[string]*Transcript, len(helpers))
	for _, t := range helpers {
		nested[t.ID()] = t
	}
	for _, t := range helpers {
		for link, depth := t, 0; link != nil && t.Session == nil && depth < 16; link, depth = nested[ownerOf(link)], depth+1 {
			t.Session = c.Find(t.Harness, ownerOf(link))
		}
		// Kept ones come last, so a subagent that is back in the store is attached already.
		if s := t.Session; s != nil && (!t.Source.Kept || !slices.ContainsFunc(s.Helpers, t.sameHelper)) {
			s.Helpers, s.LastActive = append(s.Helpers, t), session.Later(s.LastActive, t.latest())
		}
	}
}

func (t *Transcript) sameHelper(other *Transcript) bool {
	return filepath.Base(t.Source.Path) == filepath.Base(other.Source.Path)
}

// findHashedFolders names the folders that a store knows only by hash, if any other session was in one.
func (c *Catalog) findHashedFolders() {
	var byHash map[string]string
	for _, s := range c.byID {
		if s.CWD != "" || !s.is(hashedFolder) {
			continue
		}
		if byHash == nil {
			folders := map[string]bool{c.options.Env.Dir: true, c.options.Env.Home(): true}
			for _, other := range c.byID {
				folders[other.CWD] = true
			}
			byHash = map[string]string{}
			for folder := range folders {
				byHash[session.FolderHash(folder)] = folder
			}
		}
		s.CWD = byHash[s.Summary().CWDHash]
	}
}
