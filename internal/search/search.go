package search

import (
	"context"
	"slices"

	"skein/internal/catalog"
	"skein/internal/index"
	"skein/internal/parallel"
)

// Options say where and how far to search.
type Options struct {
	Catalog  *catalog.Catalog
	Index    *index.Index       // nil reads every transcript whole
	Sessions []*catalog.Session // those to search, newest first
	Limit    int                // zero is all
	Unmasked bool               // leave secrets in snippets; they are never matched
}

// Result is the best sessions for a query, best first.
type Result struct {
	Hits []Hit
	// Total is how many sessions match. If AtLeast is set, more may, but were not read.
	Total   int
	AtLeast bool
}

// Hit is a session and where it matches.
type Hit struct {
	Session *catalog.Session
	Matches []Match
}

// closenessWindow is how many sessions past the limit are read to see whether
// their words are closer together. The index knows only that they share a range.
const closenessWindow = 30

// Run searches.
func Run(ctx context.Context, q *Query, options Options) (Result, error) {
	s := searcher{Query: q, Options: options, ctx: ctx}
	candidates := s.candidates()
	wanted := len(candidates)
	if options.Limit > 0 {
		if wanted = options.Limit; len(q.terms) > 1 {
			wanted += closenessWindow
		}
	}
	// A candidate's score is an upper bound until it is settled. Once the first
	// are all settled, no later one can pass them.
	for reach := wanted; ; reach *= 2 {
		slices.SortFunc(candidates, byRank)
		if !slices.ContainsFunc(candidates[:min(wanted, len(candidates))], func(c *candidate) bool { return !c.settled }) {
			break
		}
		parallel.Each(candidates[:min(reach, len(candidates))], func(_ int, c *candidate) { s.advance(c) })
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		candidates, reach = slices.DeleteFunc(candidates, func(c *candidate) bool { return c.score < 0 }), min(reach, len(candidates))
	}
	result := s.count(candidates)
	candidates = candidates[:min(wanted, len(candidates))]
	for _, c := range candidates {
		c.score += nearby * c.closeness
	}
	slices.SortFunc(candidates, byRank)
	if options.Limit > 0 {
		candidates = candidates[:min(options.Limit, len(candidates))]
	}
	for _, c := range candidates {
		result.Hits = append(result.Hits, Hit{c.session, c.matches()})
	}
	return result, nil
}

func (s *searcher) count(candidates []*candidate) (result Result) {
	for _, c := range candidates {
		if c.settled || s.exact {
			result.Total++
		} else {
			result.AtLeast = true
		}
	}
	return result
}

// searcher is one run of a query.
type searcher struct {
	*Query
	Options
	ctx context.Context
	// present says, for each term and then each excluded one, which documents may hold it.
	present [][]index.Presence
	certain []bool // for each, whether "may" is "does"
	exact   bool   // all are certain
}

// candidates returns the sessions that the index and their labels do not rule out.
func (s *searcher) candidates() []*candidate {
	all := make([]candidate, len(s.Sessions))
	byPointer := make(map[*catalog.Session]*candidate, len(all))
	for i, session := range s.Sessions {
		all[i] = candidate{session: session, order: i}
		byPointer[session] = &all[i]
	}
	terms := slices.Concat(s.terms, s.excluded)
	s.present, s.certain = make([][]index.Presence, len(terms)), make([]bool, len(terms))
	if s.Index != nil {
		for i, t := range terms {
			s.present[i], s.certain[i] = s.Index.Lookup(t.pieces, t.pairs)
			s.certain[i] = s.certain[i] && t.isWord()
		}
		s.Index.EachRun(func(key uint64, first int, classes []byte) {
			if t := s.Catalog.Transcript(key); t != nil && byPointer[t.Session] != nil && (t == t.Session.Transcript || slices.Contains(t.Session.Helpers, t)) {
				c := byPointer[t.Session]
				c.runs = append(c.runs, run{t, first, classes})
			}
		})
	}
	s.exact = !slices.Contains(s.certain, false)
	kept := make([]*candidate, len(all))
	chunks := slices.Collect(slices.Chunk(all, 256))
	parallel.Each(chunks, func(_ int, chunk []candidate) {
		r := reader{searcher: s}
		for i := range chunk {
			if c := &chunk[i]; r.estimate(c) {
				kept[c.order] = c
			}
		}
	})
	return slices.DeleteFunc(kept, func(c *candidate) bool { return c == nil })
}
