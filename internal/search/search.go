package search

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"skein/internal/catalog"
	"skein/internal/index"
	"skein/internal/parallel"
)

// Options say where and how far to search.
type Options struct {
	Catalog  *catalog.Catalog
	Index    *index.Index                // nil reads every transcript whole
	Keep     func(*catalog.Session) bool // which sessions to search
	Limit    int                         // zero is all
	Unmasked bool                        // leave secrets in snippets; they are never matched
	// Paged makes the hits for one limit the start of those for any greater one, so that pages neither skip nor repeat.
	Paged bool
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

// pagedBlock is how many sessions of a paged search are weighed for closeness together.
const pagedBlock = 50

// Run searches.
func Run(ctx context.Context, q *Query, options Options) (Result, error) {
	s := searcher{Query: q, Options: options, ctx: ctx}
	candidates := s.candidates()
	wanted := len(candidates)
	if options.Limit > 0 && options.Limit < wanted {
		if wanted = options.Limit; len(q.terms) > 1 && options.Paged {
			wanted = (wanted + pagedBlock - 1) / pagedBlock * pagedBlock
		} else if len(q.terms) > 1 {
			wanted += closenessWindow
		}
	}
	candidates = s.settleFirst(wanted, candidates)
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	result := s.count(candidates)
	candidates = candidates[:min(wanted, len(candidates))]
	for _, c := range candidates {
		c.score += nearby * c.closeness
	}
	if options.Paged {
		for block := range slices.Chunk(candidates, pagedBlock) {
			slices.SortFunc(block, byRank)
		}
	} else {
		slices.SortFunc(candidates, byRank)
	}
	if options.Limit > 0 {
		candidates = candidates[:min(options.Limit, len(candidates))]
	}
	for _, c := range candidates {
		result.Hits = append(result.Hits, Hit{c.session, c.matches()})
	}
	return result, nil
}

// settleFirst reads until the best n are certain, and returns the candidates that remain, best first.
// A score is an upper bound until it is settled, so once the first n are, no later one can pass them.
func (s *searcher) settleFirst(n int, candidates []*candidate) []*candidate {
	for ahead, bar := 0, -1; s.ctx.Err() == nil; {
		slices.SortFunc(candidates, byRank)
		end := min(n, len(candidates))
		if !slices.ContainsFunc(candidates[:end], func(c *candidate) bool { return !c.settled }) {
			break
		}
		// While candidates of one score keep failing, more of them are tried at once.
		if ahead = 2*ahead + 4; candidates[end-1].score != bar {
			ahead, bar = 0, candidates[end-1].score
		}
		for last := min(end+ahead, len(candidates)); end < last && candidates[end].score == bar; {
			end++
		}
		parallel.Each(candidates[:end], func(_ int, c *candidate) { s.advance(c) })
		candidates, ahead = slices.DeleteFunc(candidates, func(c *candidate) bool { return c.score < 0 }), min(ahead, len(candidates))
	}
	return candidates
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

	barren, promising atomic.Int64 // how many ranges have had each verdict
}

// candidates returns the sessions that the index and their labels do not rule out.
func (s *searcher) candidates() []*candidate {
	var looking sync.WaitGroup
	looking.Go(s.lookUp)
	sessions := slices.DeleteFunc(slices.Clone(s.Catalog.Sessions()), func(session *catalog.Session) bool { return !s.Keep(session) })
	looking.Wait()
	const chunkSize = 256
	kept := make([]*candidate, len(sessions))
	parallel.Each(slices.Collect(slices.Chunk(sessions, chunkSize)), func(i int, chunk []*catalog.Session) {
		r, c := reader{searcher: s}, new(candidate)
		for j, session := range chunk {
			*c = candidate{session: session, active: session.LastActive.UnixMilli(), order: i*chunkSize + j}
			if r.estimate(c) {
				kept[c.order], c = c, new(candidate)
			}
		}
	})
	return slices.DeleteFunc(kept, func(c *candidate) bool { return c == nil })
}

// lookUp asks the index, if there is one, and notes how far its answer can be trusted.
func (s *searcher) lookUp() {
	terms := slices.Concat(s.terms, s.excluded)
	s.present, s.certain = make([][]index.Presence, len(terms)), make([]bool, len(terms))
	if s.Index != nil {
		asked := make([]index.Term, len(terms))
		for i, t := range terms {
			asked[i] = t.Term
		}
		for i, found := range s.Index.Lookup(asked...) {
			s.present[i], s.certain[i] = found.Docs, terms[i].isWord() && !found.Guessed
		}
	}
	s.exact = !slices.Contains(s.certain, false)
}
