package search

import (
	"bytes"
	"cmp"
	"maps"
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

// nearest returns the commonest of the nearest spellings. Short words and those with digits are taken as meant.
func nearest(x *index.Index, word string) string {
	m := misspelling{word: word, runes: []rune(word), letters: letterSet([]byte(word))}
	if len(m.runes) < 4 || len(m.runes) > 40 || strings.ContainsAny(word, digits) {
		return ""
	}
	var mu sync.Mutex
	weights := map[spelling]int{}
	count := func(s spelling, weight int) {
		mu.Lock()
		defer mu.Unlock()
		weights[s] += weight
	}
	index.Words(x, m.anchors(m.edits()), m.whole, count)
	if len(weights) == 0 && len(m.runes) >= leastPart {
		index.Words(x, m.anchors(1), m.part, count)
	}
	if len(weights) == 0 {
		return ""
	}
	return slices.MinFunc(slices.Collect(maps.Keys(weights)), func(a, b spelling) int {
		return cmp.Or(a.doubt-b.doubt, weights[b]-weights[a], strings.Compare(a.text, b.text))
	}).text
}

const digits = "0123456789"

// spelling is what a person may have meant.
type spelling struct {
	text  string
	doubt int
}

// misspelling is a word that occurs nowhere.
type misspelling struct {
	word    string
	runes   []rune
	letters uint64
}

// edits is how far a whole word may be from it.
func (m *misspelling) edits() int { return 1 + min(len(m.runes)/9, 1) }

// anchors cuts the word into one stretch more than there are edits, so that one stretch is intact in
// every near spelling. A letter is left out between them, since a swap changes two.
func (m *misspelling) anchors(edits int) (anchors []string) {
	parts, length := edits+1, len(m.runes)+1
	for i := range parts {
		anchors = append(anchors, string(m.runes[i*length/parts:(i+1)*length/parts-1]))
	}
	return anchors
}

// whole returns an indexed word if it is near.
func (m *misspelling) whole(other []byte) spelling {
	if edits := m.distance(other, utf8.RuneCount(other), m.edits()); edits <= m.edits() {
		return spelling{string(other), edits}
	}
	return spelling{}
}

// Encoded data has a part near any short word, so only longer ones are sought, in what may be a name.
const leastPart, longestName = 6, 64

// part returns a part of an indexed word that is one edit away, as webhook is in handleWebhookRetry.
func (m *misspelling) part(other []byte) spelling {
	length := utf8.RuneCount(other)
	if length > longestName || bits.OnesCount64(m.letters&^letterSet(other)) > 1 || bytes.ContainsAny(other, digits) {
		return spelling{}
	}
	starts := make([]int, 0, longestName+1)
	for at := range string(other) {
		starts = append(starts, at)
	}
	starts = append(starts, len(other))
	// The longest first: webhok is as near to webho as to webhook.
	for i, size := range [...]int{len(m.runes) + 1, len(m.runes), len(m.runes) - 1} {
		for from := 0; from+size <= length && size >= leastPart; from++ {
			if part := other[starts[from]:starts[from+size]]; m.distance(part, size, 1) <= 1 {
				return spelling{string(part), i}
			}
		}
	}
	return spelling{}
}

// distance counts the edits to a text of so many letters, or returns more than most.
func (m *misspelling) distance(text []byte, length, most int) int {
	if max(length-len(m.runes), len(m.runes)-length) > most || bits.OnesCount64(m.letters^letterSet(text)) > 2*most {
		return most + 1
	}
	return edlib.OSADamerauLevenshteinDistance(m.word, string(text))
}

// letterSet is a quick way to rule a word out: one edit adds at most one of its bits, and takes at most one away.
func letterSet(word []byte) (set uint64) {
	for _, r := range string(word) {
		set |= 1 << (r & 63)
	}
	return set
}
