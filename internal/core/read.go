package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"skein/internal/catalog"
	"skein/internal/session"
	"skein/internal/term"
	"skein/internal/transcript"
)

// Conversation is an open transcript of a session: its own, or one of its subagents'.
type Conversation struct {
	*transcript.Transcript
	Session *catalog.Session
	Target  int32 // the node that the REF named, or -1
}

// Read opens the transcript that holds a REF's entry or, if it names none, the session's own.
func (c *Core) Read(ctx context.Context, ref Ref) (Conversation, error) {
	own, err := transcript.Open(ctx, c.Catalog, ref.Session.Transcript)
	found := Conversation{own, ref.Session, -1}
	if err != nil || ref.Entry == "" {
		return found, err
	}
	if len(own.Tree.Find(ref.Entry)) == 0 {
		for _, source := range ref.Session.Helpers {
			helper, err := transcript.Open(ctx, c.Catalog, source)
			switch {
			case err != nil:
				return found, err
			case len(helper.Tree.Find(ref.Entry)) == 0:
			case found.Transcript == own:
				found.Transcript = helper
			case !namesSameEntry(found.Transcript, helper, ref.Entry):
				return found, fmt.Errorf("%q matches entries of several subagents; give more of the id", ref.Entry)
			}
		}
	}
	found.Target, err = found.Find(ref.Entry)
	return found, err
}

// namesSameEntry recognises history that one subagent copied from another.
func namesSameEntry(a, b *transcript.Transcript, prefix string) bool {
	_, same := a.Same(b, b.Tree.Find(prefix)[0])
	return same
}

// Damage tells of the records that are missing from a conversation, or is "".
func (v Conversation) Damage() string {
	if count := v.Source().Skips().Count; count > 0 {
		return term.Plural(count, "record") + " of this transcript could not be read; skein doctor lists them"
	}
	return ""
}

// Glimpse opens the start of a session that is too large to wait for, before it
// is resolved. It reports false for any other REF, and if that start is known to be rewound.
func (c *Core) Glimpse(ctx context.Context, ref string) (Conversation, bool) {
	const entries = 400
	large := func(t *catalog.Transcript) bool { return t.Source.Size >= 32<<20 }
	h, id := splitHarness(strings.TrimSpace(ref))
	if !slices.ContainsFunc(c.Catalog.Transcripts, large) || c.Catalog.Glance(ctx) != nil {
		return Conversation{}, false
	}
	found := c.byID(h, id)
	if len(found) != 1 || !large(found[0].Transcript) {
		return Conversation{}, false
	}
	head, summary, err := transcript.Head(found[0].Transcript, entries)
	early, detail := *found[0], found[0].Detail()
	if !early.IsRead() {
		early.Transcript, early.Title = catalog.StandIn(early.Harness, early.Source, summary), cmp.Or(early.Title, summary.Title)
	}
	rewound := slices.ContainsFunc(transcript.Nodes(head.Active), func(node int32) bool {
		return detail.IsAbandoned(head.Tree.Nodes[node].Cursor.At)
	})
	return Conversation{head, &early, -1}, err == nil && !rewound
}

// Await waits until a conversation's transcript changes, and opens it again.
func (c *Core) Await(ctx context.Context, v Conversation) (Conversation, error) {
	// A transcript that is being replaced can be missing for a moment.
	const tries = 3
	for missing := 0; ; {
		if err := awaitWrite(ctx, v.Source()); err != nil {
			return v, err
		}
		next, changed, err := c.lookAgain(ctx, v)
		if errors.Is(err, ErrNoSession) {
			if missing++; missing == tries {
				return v, fmt.Errorf("the transcript of %s is gone", v.Session.ShortID)
			}
		} else if missing = 0; changed || err != nil {
			return next, err
		}
	}
}

// awaitWrite returns when the source's file changes, or else after a second,
// since a store may also grow in other files.
func awaitWrite(ctx context.Context, t *catalog.Transcript) error {
	before, _ := os.Stat(t.Source.Path)
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for range 10 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		if now, err := os.Stat(t.Source.Path); err == nil && before != nil && now.Size() != before.Size() {
			break
		}
	}
	return nil
}

func (c *Core) lookAgain(ctx context.Context, v Conversation) (next Conversation, changed bool, err error) {
	options := c.Options
	options.Progress = nil
	fresh, err := Open(options)
	if err != nil {
		return v, false, err
	}
	defer fresh.Close()
	was := v.Source().Source
	switch source := fresh.Catalog.Transcript(was.Key); {
	case source == nil: // replaced, as by a rewind
		ref, err := fresh.Resolve(ctx, v.Session.Ref())
		if err == nil && v.Source().IsHelper() {
			err = ErrNoSession
		} else if err == nil {
			v, err = fresh.Read(ctx, ref)
		}
		return v, true, err
	case source.Source.Stamp != was.Stamp:
		t, err := transcript.Open(ctx, fresh.Catalog, source)
		return Conversation{t, v.Session, -1}, true, err
	}
	return v, false, nil
}

// InStore reports whether a path lies in a folder that a harness keeps its sessions in.
func (c *Core) InStore(path string) bool {
	path = catalog.Resolved(c.Env.Abs(path))
	return slices.ContainsFunc(c.Catalog.Stores, func(s *catalog.Store) bool { return session.Within(path, catalog.Resolved(s.Root)) })
}
