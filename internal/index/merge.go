package index

import (
	"math/bits"
	"slices"

	"skein/internal/catalog"
)

// Small segments are merged when this many are of one size, so that a turn's
// worth of text is rewritten only a few times in its life.
const (
	mergeWidth = 6
	smallSize  = 1 << 20
)

// tidy rewrites the segments that hold deleted or much outdated text, and merges small ones.
func (x *Index) tidy(c *catalog.Catalog) {
	if !x.writable {
		return
	}
	deleted, dead := make([]bool, len(x.segments)), make([]int, len(x.segments))
	for i := range x.runs {
		r := &x.runs[i]
		if !c.Knows(r.key) {
			r.dead, deleted[r.segment] = true, true
		}
		if r.dead {
			dead[r.segment] += r.count
		}
	}
	var plans [][]*segment
	bySize := map[int][]*segment{}
	for i, s := range x.segments {
		if deleted[i] || 2*dead[i] > s.count() {
			plans = append(plans, []*segment{s})
		} else if s.size < smallSize {
			class := bits.Len(uint(s.size>>14)) / 3
			bySize[class] = append(bySize[class], s)
		}
	}
	for _, peers := range bySize {
		if len(peers) >= mergeWidth {
			plans = append(plans, peers)
		}
	}
	known := len(x.marks)
	x.marks = slices.DeleteFunc(x.marks, func(m mark) bool { return !c.Knows(m.key) })
	for _, inputs := range plans {
		x.merge(inputs)
	}
	if len(plans) > 0 || len(x.marks) < known {
		x.save()
	}
	x.sweep()
}

// merge replaces segments with one that holds their live documents.
func (x *Index) merge(inputs []*segment) {
	b := newBuilder(0)
	var runs []run
	for _, s := range inputs {
		var live []run
		for _, r := range x.runs {
			if !r.dead && x.segments[r.segment] == s {
				live = append(live, r)
			}
		}
		s.guard(func() {
			wordsOf := s.transpose(b, live)
			for _, r := range live {
				runs = extend(runs, run{key: r.key, first: len(b.docs), count: r.count})
				for doc := r.first; doc < r.first+r.count; doc++ {
					b.postings = append(b.postings, wordsOf[doc]...)
					described := s.doc(doc)
					described.pairs = slices.Clone(s.pairsOf(doc))
					b.endDoc(described)
				}
			}
		})
		s.rest()
	}
	if x.Damaged() {
		return // the next update indexes those sources again
	}
	x.remove(func(s *segment) bool { return slices.Contains(inputs, s) })
	if len(b.docs) > 0 {
		x.append([]*segment{x.store(b.encode())}, runs)
	}
}

// transpose returns the words of each live document, numbered as in a builder.
func (s *segment) transpose(b *builder, live []run) [][]uint32 {
	wordsOf := make([][]uint32, s.count())
	for _, r := range live {
		for doc := r.first; doc < r.first+r.count; doc++ {
			wordsOf[doc] = []uint32{}
		}
	}
	for w, at := s.walk(s.groups), 1; at < len(w.vocabulary) && len(live) > 0; at = w.word {
		word, list := w.seek(at)
		var known *slot // a word of dead documents alone must not reach the new segment
		eachDoc(list, func(doc int) {
			if wordsOf[doc] == nil {
				return
			}
			if known == nil {
				known = b.intern(keyOf(word), word)
			}
			wordsOf[doc] = append(wordsOf[doc], known.word)
		})
	}
	return wordsOf
}

func (x *Index) remove(unwanted func(*segment) bool) {
	var kept []*segment
	place := make([]int, len(x.segments))
	for i, s := range x.segments {
		if place[i] = -1; !unwanted(s) {
			place[i], kept = len(kept), append(kept, s)
		}
	}
	for i := range x.runs {
		x.runs[i].segment = place[x.runs[i].segment]
	}
	x.segments, x.runs = kept, slices.DeleteFunc(x.runs, func(r run) bool { return r.segment < 0 })
}

// dropDamaged forgets the segments that failed a check, and every source that had a part in one.
func (x *Index) dropDamaged() {
	if !x.Damaged() {
		return
	}
	lost := map[uint64]bool{}
	for _, r := range x.runs {
		lost[r.key] = lost[r.key] || !r.dead && x.segments[r.segment].damaged.Load()
	}
	for i := range x.runs {
		x.runs[i].dead = x.runs[i].dead || lost[x.runs[i].key]
	}
	x.marks = slices.DeleteFunc(x.marks, func(m mark) bool { return lost[m.key] })
	x.remove(func(s *segment) bool { return s.damaged.Load() })
	x.renumber()
	x.save()
}
