package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/harness/all"
)

const (
	minIDPrefix     = 4
	shownCandidates = 8
)

// ErrNoSession reports a REF that names nothing.
var ErrNoSession = errors.New("no session matches")

// Ref is a resolved [harness:]id[:entry].
type Ref struct {
	Session *catalog.Session
	Entry   string // an entry's id or a prefix of it; "" for the whole session
}

// AmbiguousError reports a REF that names several sessions.
type AmbiguousError struct {
	Ref        string
	Count      int
	Candidates []*catalog.Session // the newest few
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%q matches %d sessions", e.Ref, e.Count)
}

// Resolve finds the one session that a REF names: by id, by a prefix of one, or
// failing that by part of its name or title.
func (c *Core) Resolve(ctx context.Context, ref string) (Ref, error) {
	h, text := splitHarness(strings.TrimSpace(ref))
	if text == "" {
		return Ref{}, fmt.Errorf("%w %q; name one by its id, name or title", ErrNoSession, ref)
	}
	if err := c.Catalog.Identify(ctx); err != nil {
		return Ref{}, err
	}
	id, entry, _ := strings.Cut(text, ":")
	found := c.byID(h, id)
	if len(found) > 0 {
		if err := c.Catalog.Complete(ctx, found...); err != nil {
			return Ref{}, err
		}
		found = c.byID(h, id)
	} else if err := c.Catalog.ReadAll(ctx); err != nil {
		return Ref{}, err
	} else if id == "." {
		return c.here(ctx, h, entry)
	} else if absent := c.absent(h, text, true); absent != nil {
		return Ref{}, absent
	} else {
		found, entry = c.byWords(h, text)
	}
	switch {
	case len(found) == 1:
		return Ref{found[0], entry}, nil
	case len(found) > 1:
		slices.SortStableFunc(found, func(a, b *catalog.Session) int { return b.LastActive.Compare(a.LastActive) })
		return Ref{}, &AmbiguousError{ref, len(found), found[:min(len(found), shownCandidates)]}
	case c.absent(h, text, false) != nil:
		return Ref{}, c.absent(h, text, false)
	case len(id) < minIDPrefix && len(c.Catalog.WithPrefix(h, id)) > 0:
		return Ref{}, fmt.Errorf("%w %q; give at least %d characters of an id", ErrNoSession, ref, minIDPrefix)
	}
	return Ref{}, cmp.Or(c.unprompted(h, id), fmt.Errorf("%w %q; skein list shows them all", ErrNoSession, ref))
}

func splitHarness(ref string) (harness.Harness, string) {
	if name, rest, ok := strings.Cut(ref, ":"); ok {
		if h, err := all.Find(name); err == nil {
			return h, rest
		}
	}
	return nil, ref
}

// Completions returns the newest sessions whose REF starts as typed.
func (c *Core) Completions(ctx context.Context, typed string) ([]*catalog.Session, error) {
	const most = 50
	h, prefix := splitHarness(typed)
	sessions, _, err := c.Catalog.Newest(ctx, most, func(s *catalog.Session) bool {
		return (h == nil || s.Harness == h) && strings.HasPrefix(s.ID, prefix) && (prefix != "" || !s.Archived)
	})
	return sessions, err
}

func (c *Core) byID(h harness.Harness, id string) []*catalog.Session {
	found := c.Catalog.WithPrefix(h, id)
	if len(found) == 0 { // a UUID may have been copied in capitals
		id = strings.ToLower(id)
		found = c.Catalog.WithPrefix(h, id)
	}
	if exact := only(found, func(s *catalog.Session) bool { return s.ID == id }); len(exact) > 0 || len(id) < minIDPrefix {
		return exact
	}
	return found
}

// byWords matches names and titles. These may hold a colon themselves, so the
// end of the text is taken for an entry only if the whole matches nothing.
func (c *Core) byWords(h harness.Harness, text string) (found []*catalog.Session, entry string) {
	candidates := c.Catalog.WithPrefix(h, "")
	match := func(words string) []*catalog.Session {
		if named := only(candidates, func(s *catalog.Session) bool { return strings.EqualFold(s.Name, words) }); len(named) > 0 {
			return named
		}
		words = strings.ToLower(words)
		partly := only(candidates, func(s *catalog.Session) bool {
			return strings.Contains(strings.ToLower(s.Name), words) || strings.Contains(strings.ToLower(s.Label()), words)
		})
		if titled := only(partly, func(s *catalog.Session) bool { return strings.EqualFold(s.Label(), words) }); len(titled) > 0 {
			return titled
		}
		return partly
	}
	if colon := strings.LastIndexByte(text, ':'); colon > 0 && !strings.Contains(text[colon:], " ") && len(match(text)) == 0 {
		text, entry = text[:colon], text[colon+1:]
	}
	return match(text), entry
}

func only(sessions []*catalog.Session, keep func(*catalog.Session) bool) []*catalog.Session {
	return slices.DeleteFunc(slices.Clone(sessions), func(s *catalog.Session) bool { return !keep(s) })
}

// Has reports whether a REF names anything on this machine, even if it names too much.
func (c *Core) Has(ctx context.Context, ref string) bool {
	_, err := c.Resolve(ctx, ref)
	_, absent := errors.AsType[*AbsentError](err)
	return absent || !errors.Is(err, ErrNoSession)
}
