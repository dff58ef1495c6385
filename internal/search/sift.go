package search

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/words"
)

// verdict is what the sieves have said of a range's stored lines.
type verdict uint8

const (
	unsifted verdict = iota
	barren           // it holds none of its terms
	promising
)

// sift gives a verdict on a range that is likely to hold none of its terms, without decoding it.
func (r *reader) sift(c *candidate, p *place) {
	test := r.sifter(p)
	if test == nil {
		p.verdict = promising
	}
	for p.verdict == unsifted {
		run := []*place{p}
		if r.findsLittle() {
			run = c.overlapping(p)
		}
		r.siftRun(run, test)
	}
}

// findsLittle reports whether the search looks set to read every range. Those of different classes overlap,
// and it then pays to sift them together.
func (s *searcher) findsLittle() bool { return s.barren.Load() > 64+16*s.promising.Load() }

// siftRun goes through ranges that overlap, which are in order, up to the first line that passes.
func (r *reader) siftRun(run []*place, test func([]byte) bool) {
	request := harness.Request{Detail: harness.Text, From: run[0].From, Sift: test}
	for _, p := range run {
		request.Before = max(request.Before, p.Before)
	}
	decoded := false // the source is not made of lines
	progress, err := run[0].transcript.ReadWhile(r.ctx, request, func(record *session.Record) bool {
		decoded = len(record.Blocks) > 0
		return !decoded
	})
	passed := session.Locator(math.MaxInt64)
	if err == nil && progress.Sifted {
		passed = max(progress.Next.At, request.From.At)
		r.promising.Add(1)
	}
	for _, p := range run {
		switch {
		case decoded, p.From.At <= passed && (passed < p.Before || p.doc < 0 && progress.Sifted):
			p.verdict = promising
		case p.From.At <= passed:
			p.verdict = barren
			r.barren.Add(1)
		}
	}
}

// overlapping returns, in order, the unsifted ranges of the same terms that form one stretch of a transcript with p.
func (c *candidate) overlapping(p *place) []*place {
	var like []*place
	for _, other := range c.ranges {
		if other.verdict == unsifted && other.transcript == p.transcript &&
			slices.EqualFunc(other.promise, p.promise, func(a, b int) bool { return (a > 0) == (b > 0) }) {
			like = append(like, other)
		}
	}
	slices.SortFunc(like, func(a, b *place) int { return cmp.Compare(a.From.At, b.From.At) })
	first, end := 0, session.Locator(0)
	for i, other := range like {
		if other.From.At > end && other.From.At > p.From.At {
			return like[first:i]
		} else if other.From.At > end {
			first = i
		}
		end = max(end, other.Before)
	}
	return like[first:]
}

// sifter returns a test of stored lines for a range's terms, or nil if any of them has no use for one.
func (r *reader) sifter(p *place) func(line []byte) bool {
	var sieves []*sieve
	for i, t := range slices.Concat(r.terms, r.excluded) {
		if p.promise[i] > 0 && (r.certain[i] || len(t.sieve.chains) == 0) {
			return nil
		} else if p.promise[i] > 0 {
			sieves = append(sieves, &t.sieve)
		}
	}
	return func(line []byte) bool {
		if !slices.ContainsFunc(sieves, func(s *sieve) bool { return s.suspects(line) }) {
			return false
		}
		r.folded = words.Fold(r.folded[:0], unsafe.String(unsafe.SliceData(line), len(line)))
		return slices.ContainsFunc(sieves, func(s *sieve) bool { return s.passes(r.folded) })
	}
}
