package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"skein/internal/catalog"
	"skein/internal/keep"
)

// tendKept brings the vault up to date with what this look at the stores found. Every
// command ends with it, which is all the daemon that keeping has.
func (c *Core) tendKept() error {
	if !c.vault.Load().Exists() || c.dropped.Load() {
		return nil
	}
	if behind, covered := c.keptWork(c.vault.Load()); len(behind)+len(covered) == 0 {
		return nil
	}
	err := c.changeKept(false, func(change *keep.Change) error { return c.catchUp(context.Background(), change) })
	if err == nil || errors.Is(err, keep.ErrBusy) { // the process that has the lock does the same
		return nil
	}
	return fmt.Errorf("a session is not fully kept: %w", err)
}

func (c *Core) catchUp(ctx context.Context, change *keep.Change) (err error) {
	behind, covered := c.keptWork(change.Vault)
	progress := c.progress("Keeping sessions")
	for i, t := range behind {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = cmp.Or(err, change.Hold(t.Harness, t.Source))
		progress(i+1, len(behind))
	}
	for _, t := range covered {
		if err == nil { // or what covers it may not be held
			err = change.Release(t.Harness, t.Source)
		}
	}
	return err
}

// keptWork returns the transcripts that should be held and are not held as they
// are now, and the rescued ones that are back in their store.
func (c *Core) keptWork(vault *keep.Vault) (behind, covered []*catalog.Transcript) {
	c.Catalog.Sessions() // tells each transcript its session
	var unheld, rescued []*catalog.Transcript
	kept := map[*catalog.Session]bool{}
	for _, t := range c.Catalog.Transcripts {
		held, current := vault.Holds(t.Harness, t.Source)
		if held && !vault.All {
			kept[t.Session] = true
		}
		switch {
		case !held && t.Session != nil && canKeep(t.Harness):
			unheld = append(unheld, t)
		case held && !current:
			behind = append(behind, t)
		}
		if t.Source.Kept {
			rescued = append(rescued, t)
		}
	}
	for _, source := range c.Catalog.Shadowed { // a held file was moved within its store
		if moved := c.Catalog.Transcript(source.Key); source.Kept && !moved.Source.Kept && moved.Session != nil {
			kept[moved.Session], covered = true, append(covered, &catalog.Transcript{Harness: moved.Harness, Source: source})
		}
	}
	for _, t := range rescued {
		if isCovered(t) {
			covered = append(covered, t)
		}
		kept[t.Session] = true
	}
	for _, t := range unheld {
		if kept[t.Session] || vault.All && vault.Covers(t.Session.Ref()) {
			behind = append(behind, t)
		}
	}
	return behind, covered
}

// isCovered reports whether the store again has all that a rescued transcript holds.
func isCovered(rescued *catalog.Transcript) bool {
	if rescued.Session == nil || rescued.Session.Source.Kept || !rescued.IsRead() {
		return false
	}
	return slices.ContainsFunc(rescued.Session.Transcripts(), func(t *catalog.Transcript) bool {
		return !t.Source.Kept && t.IsRead() && t.ID() == rescued.ID() &&
			t.Summary().Prompts >= rescued.Summary().Prompts && !t.LastEntry().Before(rescued.LastEntry()) &&
			!t.Started().After(rescued.Started())
	})
}

func (c *Core) isKept(s *catalog.Session) bool {
	held, _ := c.vault.Load().Holds(s.Harness, s.Source)
	return held
}

// Settle takes a new look after the vault was changed, and returns it. Linking a file makes it seem
// changed, and a dropped session is still in the cache; no later command should pay for either.
func (c *Core) Settle(ctx context.Context) (*Core, error) {
	c.Close()
	fresh, err := Open(c.Options)
	if err != nil {
		return nil, err
	}
	if x := fresh.openIndex(); x != nil && x.Len() > 0 {
		_, err = fresh.UpdateIndex(ctx)
	}
	return fresh, err
}
