package search

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"

	"skein/internal/index"
)

// Correction is a word of a query and the near spelling that replaced it.
type Correction struct{ From, To string }

// Respell returns the query with each word that is in no transcript replaced by
// the nearest that is, or nil if there is nothing to try.
func (q *Query) Respell(x *index.Index) (*Query, []Correction) {
	respelled := *q
	respelled.terms = slices.Clone(q.terms)
	var corrections []Correction
	for i, t := range q.terms {
		if !t.isWord() {
			continue
		}
		if index.Any(x.Lookup(t.Term)[0].Docs) {
			continue
		}
		if word := nearest(x, t.folded); word != "" {
			respelled.terms[i], corrections = textTerm(word), append(corrections, Correction{t.typed, word})
		}
	}
	if corrections == nil {
		return nil, nil
	}
	return &respelled, corrections
}

// nearest returns the commonest of the words that are fewest edits away: one
// edit, or two in a long word. Short words and those with digits are taken as meant.
func nearest(x *index.Index, word string) string {
	length := utf8.RuneCountInString(word)
	if length < 4 || length > 40 || strings.ContainsAny(word, "0123456789") {
		return ""
	}
	edits, letters := 1+min(length/9, 1), letterSet([]byte(word))
	var mu sync.Mutex
	weights := map[string]int{}
	x.Words(func(other []byte) bool {
		return len(other) >= len(word)-edits && len(other) <= len(word)+edits && bits.OnesCount64(letters^letterSet(other)) <= 2*edits &&
			edlib.OSADamerauLevenshteinDistance(word, string(other)) <= edits
	}, func(other string, weight int) {
		mu.Lock()
		defer mu.Unlock()
		weights[other] += weight
	})
	best, bestScore := "", 0
	for other, weight := range weights {
		score := (3-edlib.OSADamerauLevenshteinDistance(word, other))<<24 + min(weight, 1<<24-1)
		if score > bestScore || score == bestScore && other < best {
			best, bestScore = other, score
		}
	}
	return best
}

// letterSet is a quick way to rule a word out: one edit changes at most two of its bits.
func letterSet(word []byte) (set uint64) {
	for _, b := range word {
		set |= 1 << (b & 63)
	}
	return set
}
