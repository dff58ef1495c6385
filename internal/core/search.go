package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skein/internal/catalog"
	"skein/internal/harness/all"
	"skein/internal/index"
	"skein/internal/search"
)

// SearchOptions are a search as a person asked for it.
type SearchOptions struct {
	Query  string
	Regex  bool
	Filter Filter // must hold as well as the query's own filters
	Limit  int    // zero is all
	Paged  bool   // see search.Options
	// IndexedOnly answers from what is indexed so far, for a front end that shows
	// that indexing goes on elsewhere. Such searches may run concurrently once
	// the catalogue is read.
	IndexedOnly bool
}

// SearchResult is the sessions that match, best first.
type SearchResult struct {
	search.Result
	Query       *search.Query       // as it was run
	Corrections []search.Correction // near spellings, if the query as typed matched nothing
	Warnings    []string
	// Hidden is the matches that the filter's Sides alone left out. Only its Total and AtLeast are set.
	Hidden search.Result
}

func (c *Core) loadIndex() *index.Index {
	if c.NoCache {
		return nil
	}
	return index.Open(c.CacheDir(), catalog.Version(all.Harnesses()))
}

// UpdateIndex brings the word index and the catalogue up to date, and returns warnings.
func (c *Core) UpdateIndex(ctx context.Context) (warnings []string, err error) {
	if x := c.openIndex(); x != nil {
		failures, err := x.Update(ctx, c.Catalog, c.progress("Indexing sessions"))
		if err != nil {
			return nil, err
		}
		if len(failures) > 0 {
			warnings = []string{fmt.Sprintf("a transcript was not searched: %v%s", failures[0], andMore(len(failures)))}
		}
	}
	return warnings, c.Catalog.ReadAll(ctx)
}

// Search finds the sessions that match a query.
func (c *Core) Search(ctx context.Context, options SearchOptions) (result SearchResult, err error) {
	if result.Query, err = search.Parse(options.Query, options.Regex); err != nil {
		return result, err
	}
	options.Filter.Archived = options.Filter.Archived || result.Query.HasText() // what was put away is still worth finding
	keep, err := c.searchMatcher(options.Filter, result.Query.Filters)
	if err != nil {
		return result, err
	}
	// A segment that fails its checksum mid-search is indexed again by the next update.
	for range 3 {
		if !options.IndexedOnly && result.Query.HasText() {
			result.Warnings, err = c.UpdateIndex(ctx)
		} else if !options.IndexedOnly {
			err = c.Catalog.ReadAll(ctx)
		}
		if err != nil {
			return result, err
		}
		run := search.Options{Catalog: c.Catalog, Keep: keep, Limit: options.Limit, Paged: options.Paged, Unmasked: c.View.NoRedact}
		if run.Index = c.openIndex(); !result.Query.HasText() {
			run.Index = nil
		}
		if others, hides := options.Filter.others(); hides {
			hidden, _ := c.searchMatcher(others, result.Query.Filters) // its values have passed
			if result.Hidden, err = count(ctx, result.Query, run, hidden); err != nil {
				return result, err
			}
		}
		attempt, err := runOrRespell(ctx, result, run)
		if err != nil || run.Index == nil || !run.Index.Damaged() {
			return attempt, err
		}
	}
	return result, errors.New("the word index keeps failing its checksums; search with --no-cache, or delete " + c.CacheDir())
}

func count(ctx context.Context, query *search.Query, options search.Options, keep func(*catalog.Session) bool) (search.Result, error) {
	if !slices.ContainsFunc(options.Catalog.Sessions(), keep) {
		return search.Result{}, nil
	}
	options.Keep = keep
	found, err := search.Run(ctx, query, options)
	return search.Result{Total: found.Total, AtLeast: found.AtLeast}, err
}

func runOrRespell(ctx context.Context, result SearchResult, options search.Options) (_ SearchResult, err error) {
	if result.Result, err = search.Run(ctx, result.Query, options); err != nil || result.Total+result.Hidden.Total > 0 || options.Index == nil {
		return result, err
	}
	respelled, corrections := result.Query.Respell(options.Index)
	if respelled == nil {
		return result, nil
	}
	near, err := search.Run(ctx, respelled, options)
	if near.Total > 0 {
		result.Result, result.Query, result.Corrections = near, respelled, corrections
	}
	return result, err
}

func (c *Core) searchMatcher(flags Filter, typed map[string][]string) (func(*catalog.Session) bool, error) {
	last := func(values []string) string { return append([]string{""}, values...)[len(values)] }
	byFlags, err := c.Matcher(flags)
	if err != nil {
		return nil, err
	}
	byQuery, err := c.Matcher(Filter{
		Harnesses: commaSeparated(typed["harness"]), States: commaSeparated(typed["state"]), Dirs: typed["dir"], Files: typed["file"],
		Branches: typed["branch"], Since: last(typed["since"]), Before: last(typed["before"]), Archived: true,
	})
	return func(s *catalog.Session) bool { return byFlags(s) && byQuery(s) }, err
}

func commaSeparated(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' })
}

// HitJSON is a session that a search found.
type HitJSON struct {
	SessionJSON
	Matches []MatchJSON `json:"matches"`
}

// MatchJSON is one place where it matches.
type MatchJSON struct {
	Entry     *string `json:"entry"`
	Ref       string  `json:"ref"`
	Kind      string  `json:"kind"`
	Text      *string `json:"text"`
	At        *string `json:"at"`
	Abandoned bool    `json:"abandoned"`
	Inherited bool    `json:"inherited"`
	Subagent  bool    `json:"subagent"`
}

// HitJSON describes a hit.
func (v View) HitJSON(hit search.Hit) HitJSON {
	described := HitJSON{v.JSON(hit.Session), []MatchJSON{}}
	for _, m := range hit.Matches {
		described.Matches = append(described.Matches, MatchJSON{
			Entry: OrNull(m.Entry), Ref: strings.TrimSuffix(hit.Session.Ref()+":"+m.Entry, ":"), Kind: m.Kind, Text: OrNull(v.Line(m.Text)),
			At: OrNull(Timestamp(m.Time)), Abandoned: m.Abandoned, Inherited: m.Inherited, Subagent: m.Subagent,
		})
	}
	return described
}

// ListOrSearch is Search or, for an empty query, List with its sessions as hits.
func (c *Core) ListOrSearch(ctx context.Context, options SearchOptions) (result SearchResult, err error) {
	if strings.TrimSpace(options.Query) != "" {
		return c.Search(ctx, options)
	}
	listing, err := c.List(ctx, options.Filter, options.Limit)
	result.Total = listing.Total
	for _, s := range listing.Sessions {
		result.Hits = append(result.Hits, search.Hit{Session: s})
	}
	return result, err
}
