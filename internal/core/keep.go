package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/keep"
	"skein/internal/store"
	"skein/internal/term"
)

func canKeep(h harness.Harness) bool {
	_, ok := h.(harness.Keeper)
	return ok
}

func cannotKeep(h harness.Harness) error {
	if canKeep(h) {
		return nil
	}
	return fmt.Errorf("%s has all its sessions in one database, and deletes none by itself; skein export saves one as a file", h.Info().Title)
}

// changeKept is Vault.Change, unless the vault cannot be read.
func (c *Core) changeKept(wait bool, change func(*keep.Change) error) error {
	if c.vaultProblem != nil {
		return c.vaultProblem
	}
	next, err := c.vault.Load().Change(wait, change)
	c.vault.Store(next)
	return err
}

// Keep protects a session from deletion by its CLI.
func (c *Core) Keep(s *catalog.Session) error {
	if err := cannotKeep(s.Harness); err != nil {
		return err
	}
	return c.changeKept(true, func(change *keep.Change) (err error) {
		change.Dropped = slices.DeleteFunc(change.Dropped, func(ref string) bool { return ref == s.Ref() })
		for _, t := range c.transcriptsOf(s) {
			err = cmp.Or(err, change.Hold(t.Harness, t.Source))
		}
		return err
	})
}

// transcriptsOf returns every transcript of a session, its other copies included.
func (c *Core) transcriptsOf(s *catalog.Session) (found []*catalog.Transcript) {
	c.Catalog.Sessions() // tells each transcript its session
	for _, t := range c.Catalog.Transcripts {
		if t.Session != nil && t.Session.Transcript == s.Transcript {
			found = append(found, t)
		}
	}
	return found
}

// KeepAll keeps every session, now and whenever a command sees a new one.
func (c *Core) KeepAll(ctx context.Context) error {
	if err := c.Catalog.Identify(ctx); err != nil {
		return err
	}
	return c.changeKept(true, func(change *keep.Change) error {
		change.All, change.Dropped = true, nil
		return c.catchUp(ctx, change)
	})
}

// StopKeepingAll leaves new sessions alone. Those that are kept stay kept.
func (c *Core) StopKeepingAll() error {
	return c.changeKept(true, func(change *keep.Change) error {
		change.All, change.Dropped = false, nil
		return nil
	})
}

// KeepsAll reports whether new sessions are kept.
func (c *Core) KeepsAll() bool { return c.vault.Load().All }

// Drop stops keeping a session. If its CLI has deleted it, that is the end of it: its name and notes
// go too, and so do its title and words from the cache. This Core still lists it; the next does not.
func (c *Core) Drop(s *catalog.Session) error {
	if !c.isKept(s) && !c.willKeep(s) {
		return cmp.Or(c.vaultProblem, fmt.Errorf("%s is not kept; skein keep --list shows what is", s.ShortID))
	}
	err := c.changeKept(true, func(change *keep.Change) (err error) {
		if change.All && !s.Source.Kept {
			change.Dropped = append(change.Dropped, s.Ref())
		}
		for _, t := range c.transcriptsOf(s) {
			err = errors.Join(err, change.Release(t.Harness, t.Source))
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.forget(s)
}

// DropSpare is Drop for a person who believes that the CLI still has the session.
func (c *Core) DropSpare(s *catalog.Session) error {
	if s.Source.Kept {
		return errors.New("its CLI has just deleted it, so skein has the only copy; nothing was done")
	}
	return c.Drop(s)
}

// DropAll stops keeping anything. It refuses to delete the only copy of a session unless forced.
func (c *Core) DropAll(ctx context.Context, force bool) error {
	if err := c.Catalog.Identify(ctx); err != nil {
		return err
	}
	only := c.Catalog.Select(func(s *catalog.Session) bool { return s.Source.Kept })
	if len(only) > 0 && !force {
		return fmt.Errorf("skein has the only copy of %s, which skein keep --list marks as rescued; add --force to delete even those", term.Plural(len(only), "session"))
	}
	err := c.changeKept(true, func(change *keep.Change) error {
		change.All, change.Dropped = false, nil
		return change.Clear()
	})
	if err != nil {
		return err
	}
	return c.forget(only...)
}

// forget removes from the database and the cache those of the sessions that only the vault had.
func (c *Core) forget(sessions ...*catalog.Session) error {
	c.dropped.Store(true)
	recorded := only(sessions, func(s *catalog.Session) bool { return s.Source.Kept && c.Stored().Session(KeyOf(s)) != nil })
	if len(recorded) == 0 {
		return nil
	}
	return c.Store.Update(func(tx *store.Tx) (err error) {
		for _, s := range recorded {
			err = cmp.Or(err, tx.Forget(KeyOf(s)))
		}
		return err
	})
}

// putBack returns a session as its CLI can open it. One that only the vault has is first copied into its store.
func (c *Core) putBack(s *catalog.Session) (*catalog.Session, error) {
	if !s.Source.Kept {
		return s, nil
	}
	back, transcript, source := *s, *s.Transcript, *s.Source
	back.Transcript, transcript.Source, source.Kept = &transcript, &source, false
	err := c.changeKept(true, func(change *keep.Change) (err error) {
		for _, t := range slices.Backward(s.Transcripts()) {
			if t.Source.Kept && err == nil {
				source.Path, err = change.PutBack(s.Harness, t.Source, s.CWD, c.Now)
			}
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot put %s back in %s's store: %w", s.ShortID, s.Harness.Info().Title, err)
	}
	return &back, nil
}
