package core

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"skein/internal/catalog"
	"skein/internal/session"
	"skein/internal/store"
)

// A CLI makes a child as it starts, which can be after a dialog. Some record times to the second.
const (
	bornWithin = 10 * time.Minute
	clockSlack = time.Second
)

// bindChildren finds the sessions that CLIs have minted for skein's launches. A launch
// binds only if it matches one session, and no other launch matches that one.
func (c *Core) bindChildren() {
	waiting := slices.DeleteFunc(slices.Clone(c.Stored().Launches), func(l store.Launch) bool { return l.Session.ID != "" || l.Origin.Kind == "" })
	if len(waiting) == 0 || c.Catalog.ReadAll(context.Background()) != nil {
		return
	}
	matches, claims := map[int64][]*catalog.Session{}, map[*catalog.Session]int{}
	for _, l := range waiting {
		matches[l.ID] = c.Catalog.Select(func(s *catalog.Session) bool { return c.couldBeChild(s, l) })
		// A store that only guesses at parents may name a sibling, so its word only narrows the choice.
		if named := only(matches[l.ID], func(s *catalog.Session) bool { return s.ParentID == l.Origin.Parent.ID }); len(named) > 0 {
			matches[l.ID] = named
		}
		for _, s := range matches[l.ID] {
			claims[s]++
		}
	}
	bound := map[int64]string{}
	for launch, found := range matches {
		if len(found) == 1 && claims[found[0]] == 1 {
			bound[launch] = found[0].ID
		}
	}
	c.bind(bound)
}

func (c *Core) couldBeChild(s *catalog.Session, l store.Launch) bool {
	if s.Harness.Info().Name != l.Session.Harness || s.Origin.Kind != "" || KeyOf(s) == l.Origin.Parent {
		return false
	}
	born := session.Later(s.Started(), s.Summary().ForkedAt)
	if born.Before(l.Started.Add(-clockSlack)) || born.After(l.Started.Add(bornWithin)) || catalog.Resolved(s.CWD) != catalog.Resolved(l.Dir) {
		return false
	}
	if l.Origin.Kind != store.Fork && l.Origin.Kind != store.Branch {
		return s.ParentID == ""
	}
	parent := c.Find(l.Origin.Parent)
	return s.ParentID == l.Origin.Parent.ID || parent != nil && s.FirstPrompt() == parent.FirstPrompt()
}

// bind records which sessions launches hold, and shows that in this Core.
func (c *Core) bind(sessions map[int64]string) {
	if len(sessions) == 0 {
		return
	}
	_ = c.update(func(tx *store.Tx) (err error) { // the next command tries again
		for launch, id := range sessions {
			err = cmp.Or(err, tx.Bind(launch, id))
		}
		return err
	})
}

// update changes the database, and shows the change in this Core. Look sessions up again afterwards.
func (c *Core) update(change func(*store.Tx) error) error {
	if err := c.Store.Update(change); err != nil {
		return err
	}
	c.reload()
	c.Catalog.Reassemble()
	return nil
}

func (c *Core) reload() { c.stored = sync.OnceValues(c.Store.Read) }
