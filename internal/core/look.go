package core

import (
	"context"
	"slices"

	"skein/internal/catalog"
	"skein/internal/index"
	"skein/internal/search"
	"skein/internal/store"
)

// FirstScreens is how many sessions are read before a first Look is shown.
const FirstScreens = 60

// Look is a Core that no longer changes, so that Browse, Read and whatever else
// only reads may run on it concurrently. To change anything, open another.
type Look struct {
	*Core
	Partial bool // reading or indexing goes on, and a fuller Look follows
	Notices []string
}

// Showing returns the same Look through another View.
func (l Look) Showing(view View) Look {
	if l.Core != nil {
		c := *l.Core
		c.View, l.Core = view, &c
	}
	return l
}

// LoadIndex reads the word index now, so that the first search need not.
func (l Look) LoadIndex() { l.openIndex() }

// Browse is Search for a person who is typing. It leaves out the sessions that are not read
// yet, and a query without words gives all that its filters allow, whatever the limit.
func (l Look) Browse(ctx context.Context, options SearchOptions) (result SearchResult, err error) {
	if result.Query, err = search.Parse(options.Query, false); err != nil {
		return result, err
	}
	l.Catalog.Rest() // or the rows that were drawn and the index would be in memory together
	only := options.Filter.Only
	options.Filter.Only = func(s *catalog.Session) bool { return isWhole(s) && (only == nil || only(s)) }
	if options.IndexedOnly = true; result.Query.HasText() {
		if x := l.openIndex(); l.Partial && x != nil && x.Len() == 0 {
			return l.searchNewest(ctx, options)
		}
		if result, err = l.Search(ctx, options); err != nil && l.openIndex() != nil && l.openIndex().Damaged() {
			return l.searchMending(ctx, options)
		}
		return result, err
	}
	keep, err := l.searchMatcher(options.Filter, result.Query.Filters)
	if err != nil {
		return result, err
	}
	if others, hides := options.Filter.others(); hides {
		hidden, _ := l.searchMatcher(others, result.Query.Filters) // its values have passed
		result.Hidden.Total = len(l.Catalog.Select(hidden))
	}
	sessions := l.Catalog.Select(keep)
	result.Hits, result.Total = make([]search.Hit, len(sessions)), len(sessions)
	for i, s := range sessions {
		result.Hits[i].Session = s
	}
	return result, nil
}

// isWhole reports whether reading a session would leave the catalogue as it is.
func isWhole(s *catalog.Session) bool {
	return s.IsRead() && !slices.ContainsFunc(s.Helpers, func(t *catalog.Transcript) bool { return !t.IsRead() })
}

// searchMending searches on a Core that may index again what fails its checksum. Only a search finds such damage.
func (l Look) searchMending(ctx context.Context, options SearchOptions) (SearchResult, error) {
	fresh, err := Open(l.Options)
	if err != nil {
		return SearchResult{}, err
	}
	defer fresh.Close()
	options.IndexedOnly = false
	return fresh.Search(ctx, options)
}

// searchNewest reads the latest few sessions themselves, for the seconds before a first index has anything.
func (l Look) searchNewest(ctx context.Context, options SearchOptions) (SearchResult, error) {
	newest := l.Catalog.Select(options.Filter.Only)
	newest = newest[:min(len(newest), FirstScreens)]
	options.Filter.Only = func(s *catalog.Session) bool { return slices.Contains(newest, s) }
	unindexed := *l.Core
	unindexed.openIndex = func() *index.Index { return nil }
	return unindexed.Search(ctx, options)
}

// Known returns a session that has been read whole, or nil.
func (l Look) Known(key store.Key) *catalog.Session {
	if l.Core == nil {
		return nil
	} else if s := l.Find(key); s != nil && isWhole(s) {
		return s
	}
	return nil
}
