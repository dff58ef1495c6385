package search

import (
	"slices"
	"time"

	"skein/internal/catalog"
	"skein/internal/index"
	"skein/internal/session"
)

// candidate is a session that may match, and what reading it has shown so far.
type candidate struct {
	session  *catalog.Session
	active   int64 // its last activity
	order    int   // by id
	score    int   // negative once it is ruled out
	settled  bool
	excluded bool // it holds an excluded term

	ranges    []*place // still unread; nil until reading begins
	best      []Match  // for each term
	together  *Match   // where all the terms are closest
	closeness int
	shared    bool // some range may hold all the terms
}

// place is a range of a transcript that may hold terms.
type place struct {
	transcript *catalog.Transcript
	doc        int   // in the index; negative for the whole transcript
	promise    []int // for each term and excluded term, the best weight that it could have here
	terms      int   // how many of the terms it may hold
	read       bool
	verdict    verdict
	index.Doc  // zero for the whole transcript
}

// classIn counts a subagent's brief as a reply, since an agent wrote it.
func classIn(t *catalog.Transcript, class index.Class) index.Class {
	if class == index.Prompt && t.IsHelper() {
		return index.Reply
	}
	return class
}

// inheritedBefore returns the time before which a transcript's entries are also its parent's, in milliseconds.
func inheritedBefore(t *catalog.Transcript) int64 {
	s := t.Session
	if t.IsHelper() || s.Parent == nil || s.Parent.Archived {
		return 0
	}
	forkedAt := t.Summary().ForkedAt
	switch {
	case s.Origin.Kind != "": // skein made it, and may have dated the copies then
		return session.Later(forkedAt, s.Origin.Time.Add(time.Millisecond)).UnixMilli()
	case forkedAt.IsZero(): // it is known as a fork only by holding all of its parent
		return s.Parent.LastEntry().UnixMilli() + 1
	}
	return forkedAt.UnixMilli()
}

// eachPlace visits the ranges that may hold a term. promise lasts only for the call.
func (r *reader) eachPlace(c *candidate, visit placeFunc) {
	if !r.HasText() {
		return
	}
	r.promise = slices.Grow(r.promise[:0], len(r.present))[:len(r.present)]
	r.eachPlaceIn(c.session.Transcript, visit)
	for _, t := range c.session.Helpers {
		r.eachPlaceIn(t, visit)
	}
}

type placeFunc func(t *catalog.Transcript, doc int, promise []int)

func (r *reader) eachPlaceIn(t *catalog.Transcript, visit placeFunc) {
	if r.Index == nil {
		for i := range r.promise {
			r.promise[i] = weight(index.Prompt, true, false)
		}
		visit(t, -1, r.promise)
		return
	}
	for run := range r.Index.Runs(t.Source.Key) {
		if !r.anyPresent(run.First, run.End) {
			continue
		}
		forked := inheritedBefore(t)
		for offset, stored := range run.Classes() {
			doc, class := run.First+offset, classIn(t, index.Class(stored))
			if !r.anyPresent(doc, doc+1) || !r.looksIn(class) {
				continue
			}
			inherited := forked != 0 && r.Index.Doc(doc).Latest < forked
			for i, present := range r.present {
				if r.promise[i] = 0; present[doc] != index.Absent {
					isPattern := i < len(r.terms) && r.terms[i].pattern != nil
					r.promise[i] = weight(class, present[doc] == index.AsWord || isPattern, inherited)
				}
			}
			visit(t, doc, r.promise)
		}
	}
}

func (s *searcher) anyPresent(first, end int) bool {
	return slices.ContainsFunc(s.present, func(docs []index.Presence) bool { return index.Any(docs[first:end]) })
}

// estimate scores a candidate from its labels and the index alone, and reports whether it can match.
func (r *reader) estimate(c *candidate) bool {
	if r.readLabels(c); c.excluded {
		return false
	}
	r.bound = slices.Grow(r.bound[:0], len(r.present))[:len(r.present)]
	clear(r.bound)
	r.eachPlace(c, func(_ *catalog.Transcript, _ int, promise []int) {
		for i, weight := range promise {
			r.bound[i] = max(r.bound[i], weight)
		}
		c.shared = c.shared || !slices.Contains(promise[:len(r.terms)], 0)
	})
	for i := len(r.terms); i < len(r.present); i++ {
		if r.certain[i] && r.bound[i] > 0 {
			return false
		}
	}
	c.score = c.total(r.bound[:len(r.terms)])
	return c.score >= 0
}

// total adds up, for each term, the better of what was found and what may still be.
func (c *candidate) total(promised []int) (score int) {
	if c.excluded {
		return -1
	}
	for i, weight := range promised {
		if c.best != nil {
			weight = max(weight, c.best[i].weight)
		}
		if weight == 0 {
			return -1
		}
		score += weight
	}
	if c.shared && len(promised) > 1 {
		score += nearby
	}
	return score
}

// advance reads a candidate until it is settled or its score has fallen.
func (s *searcher) advance(c *candidate) {
	if c.settled {
		return
	}
	r := readers.Get().(*reader)
	defer readers.Put(r)
	if r.searcher = s; c.ranges == nil {
		r.plan(c)
	}
	for start := c.score; s.ctx.Err() == nil; {
		promised, next := s.remaining(c)
		if c.score = c.total(promised); c.score < start && (next != nil || c.score < 0) {
			return
		} else if next == nil {
			r.settle(c)
			return
		}
		r.read(c, next)
	}
}

func (r *reader) plan(c *candidate) {
	c.ranges = []*place{}
	r.eachPlace(c, func(t *catalog.Transcript, doc int, promise []int) {
		p := &place{transcript: t, doc: doc, promise: slices.Clone(promise)}
		if doc >= 0 {
			p.Doc = r.Index.Doc(doc)
		}
		for _, weight := range promise[:len(r.terms)] {
			p.terms += min(weight, 1)
		}
		c.ranges = append(c.ranges, p)
	})
	sum := func(p *place) (total int) {
		for _, weight := range p.promise[:len(r.terms)] {
			total += weight
		}
		return total
	}
	slices.SortStableFunc(c.ranges, func(a, b *place) int { return sum(b) - sum(a) })
}

// remaining returns the best that unread ranges promise for each term, and the
// range to read next: nil if none could improve on what was found.
func (s *searcher) remaining(c *candidate) (promised []int, next *place) {
	promised = make([]int, len(s.terms))
	for len(c.ranges) > 0 && c.ranges[0].read {
		c.ranges = c.ranges[1:]
	}
	for _, p := range c.ranges {
		if p.read {
			continue
		}
		for i, weight := range p.promise[:len(s.terms)] {
			if c.best != nil && weight <= c.best[i].weight || weight == 0 {
				continue
			}
			if promised[i] = max(promised[i], weight); next == nil {
				next = p
			}
		}
		if len(s.terms) == 1 { // in order of promise, so the first decides
			break
		}
	}
	return promised, next
}

// settle does the reading that only a session which will be shown is worth.
func (r *reader) settle(c *candidate) {
	const closenessTries = 3
	tries := closenessTries
	for _, p := range c.ranges {
		if p.read || c.excluded || r.ctx.Err() != nil || !r.mayExclude(p) && (tries <= 0 || !r.mayBeCloser(c, p)) {
			continue
		}
		r.read(c, p)
		tries--
	}
	c.settled, c.ranges, c.score = true, nil, c.total(make([]int, len(r.terms)))
}
