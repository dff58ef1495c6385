package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"skein/internal/carry"
	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/redact"
	"skein/internal/session"
	"skein/internal/store"
)

// Fork copies a conversation, up to the REF's entry if it names one, into a new session of the same harness.
func (c *Core) Fork(ctx context.Context, ref Ref, options DeriveOptions) (Derived, error) {
	options.To = nil
	d, err := c.derive(ctx, ref, store.Fork, options)
	if err != nil {
		return Derived{}, err
	}
	return d.fork(ctx)
}

func (d *derivation) fork(ctx context.Context) (Derived, error) {
	return d.finish(ctx, func() (harness.Made, error) {
		if forker, ok := d.Harness.(harness.Forker); ok {
			if d.parent.Source.Kept { // a CLI that forks by itself looks for the parent in its store
				parent, err := d.core.putBack(d.parent)
				if err != nil {
					return harness.Made{}, err
				}
				d.draft.Parent = parent.Target()
			}
			if made, err := forker.Fork(ctx, d.draft, d.point.Cut); !errors.Is(err, harness.ErrOldFormat) {
				return made, err
			}
		}
		d.note("%s cannot load this session's own records, so the fork is written from its text.", d.Harness.Info().Title)
		history, err := d.point.History(ctx, carry.Reading{Whole: len(d.point.Nodes)})
		if err != nil {
			return harness.Made{}, err
		}
		return d.write(ctx, history)
	})
}

// Unwritten returns the fork that a failed Resolve named, if its CLI never wrote it and Refork can make it again.
func Unwritten(err error) (store.Session, bool) {
	if absent, ok := errors.AsType[*AbsentError](err); ok && absent.Session.Unwritten && absent.Session.Origin.Kind != "" {
		return absent.Session, true
	}
	return store.Session{}, false
}

// unwrittenForks stands in for the forks that have no transcript yet, so that a family is whole
// from the moment of forking. Their sources are empty: they can be shown, and not read.
func (c *Core) unwrittenForks() (forks []*catalog.Session) {
	for _, record := range c.Stored().Sessions {
		if !record.Unwritten || c.Find(record.Key) != nil {
			continue
		}
		parent := c.Find(record.Origin.Parent)
		if parent == nil {
			continue // it can never be made again
		}
		fork := &catalog.Session{
			Transcript: catalog.StandIn(parent.Harness, &harness.Source{}, session.Summary{}),
			Amendment:  &catalog.Amendment{Name: record.Name.Text, NameMinted: record.Name.Minted, Notes: record.Notes, Origin: record.Origin},
			ID:         record.ID, ShortID: idStart(record.ID), Title: redact.Mask(record.Name.Text), CWD: record.Dir,
			ParentID: parent.ID, Parent: parent, LastActive: record.Origin.Time, State: catalog.Resumable,
		}
		if _, running := c.runningIn(record.Key); running {
			fork.State = catalog.Running
		}
		forks = append(forks, fork)
	}
	return forks
}

// runningIn returns the process of a session's live launch.
func (c *Core) runningIn(key store.Key) (pid int, ok bool) {
	for _, l := range c.Stored().Launches {
		if l.Session == key && isAlive(l) {
			return l.PID, true
		}
	}
	return 0, false
}

// Refork makes an unwritten fork again from its branch point, with the id, name, folder and permissions that it had.
func (c *Core) Refork(ctx context.Context, fork store.Session, options DeriveOptions) (Derived, error) {
	if pid, running := c.runningIn(fork.Key); running && !options.Force {
		return Derived{}, fmt.Errorf("%s is running in process %d; resume it anyway with --force", RefOf(fork.Key), pid)
	}
	ref, err := c.Resolve(ctx, RefOf(fork.Origin.Parent))
	if err != nil {
		return Derived{}, fmt.Errorf("%s was never prompted, and cannot be made again without its parent: %w", RefOf(fork.Key), err)
	}
	if options.Dir == "" && !isDir(fork.Dir) {
		return Derived{}, fmt.Errorf("the folder of %s is gone: %s; name another with --dir", RefOf(fork.Key), fork.Dir)
	}
	ref.Entry, options.Name, options.Worktree, options.To = fork.Origin.Entry, fork.Name.Text, false, nil
	options.Dir, options.Permissions = cmp.Or(options.Dir, fork.Dir), cmp.Or(options.Permissions, fork.Permissions)
	d, err := c.derive(ctx, ref, store.Fork, options)
	if err != nil {
		return Derived{}, err
	}
	d.draft.ID, d.Name, d.Origin = fork.ID, fork.Name, fork.Origin
	return d.fork(ctx)
}

// unprompted explains a REF that names a transcript in which nothing was said, and is nil for any other.
func (c *Core) unprompted(h harness.Harness, id string) error {
	for _, t := range c.Catalog.Transcripts {
		whole := t.ID()
		if len(id) >= minIDPrefix && strings.HasPrefix(whole, id) && (h == nil || t.Harness == h) && t.IsRead() && !t.Spoken() && !t.IsHelper() && !t.HasUnknownFormat() {
			if t.Skips().Count > 0 {
				return fmt.Errorf("%w %q: the transcript of %s is damaged; skein doctor says where", ErrNoSession, id, whole)
			}
			return fmt.Errorf("%w %q: %s was never prompted, so it has no conversation", ErrNoSession, id, whole)
		}
	}
	return nil
}
