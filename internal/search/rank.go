package search

import (
	"cmp"
	"slices"

	"skein/internal/index"
)

// A session's score is the sum, over the terms, of each one's best match. The
// steps are spaced so that each rule decides only among equals by those above it.
const (
	perClass         = 1000 // titles and prompts above replies above tool output
	wholeWord        = 100
	inLabel          = 50 // a title, name or note, above a prompt
	nearby           = 10 // for each step of closeness; see closeness
	abandonedPenalty = 5
)

// weight scores one match. Text that a fork inherited ranks below all else, so that its parent comes first.
func weight(class index.Class, whole, inherited bool) int {
	score := perClass * (int(class) + 1)
	if inherited {
		score = 2 * wholeWord * (int(class) + 1)
	}
	if whole {
		score += wholeWord
	}
	return score
}

func (m *Match) weigh(whole bool) int {
	score := weight(m.class, whole, m.Inherited)
	if m.Entry == "" {
		score += inLabel
	} else if m.Abandoned {
		score -= abandonedPenalty
	}
	return score
}

const closest = 3

// closeness rates how near to one another all the terms are in one passage, from 1 to closest, and says where.
func closeness(found [][]span) (best int, at span) {
	type place struct {
		span
		term int
	}
	var places []place
	for term, spans := range found {
		for _, s := range spans {
			places = append(places, place{s, term})
		}
	}
	slices.SortFunc(places, func(a, b place) int { return a.start - b.start })
	latest := make([]*span, len(found))
	best, at = 1, found[0][0]
	for i := range places {
		if latest[places[i].term] = &places[i].span; slices.Contains(latest, nil) {
			continue
		}
		start, length := places[i].start, 0
		for _, s := range latest {
			start, length = min(start, s.start), length+s.end-s.start
		}
		if gap := (places[i].end - start - length) / (len(found) - 1); gap <= 2 {
			return closest, span{start, places[i].end}
		} else if gap <= 40 && best < 2 {
			best, at = 2, span{start, places[i].end}
		}
	}
	return best, at
}

// byRank puts the best first and, among equals, the most recently active.
func byRank(a, b *candidate) int {
	if a.score != b.score {
		return b.score - a.score
	}
	return cmp.Or(cmp.Compare(b.active, a.active), a.order-b.order)
}
