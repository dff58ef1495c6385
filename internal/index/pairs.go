package index

import "skein/internal/words"

// Word positions would double the index, so for phrases each document has a small
// Bloom filter of its neighbouring words instead. A pair is known by the two
// bytes on either side of the gap, which holds even when a phrase starts or ends
// inside a longer word.

// Pair stands for two words in a row.
type Pair uint32

func pairOf(tail, head uint32) Pair { return Pair((uint64(tail<<16|head) * scatter) >> 32) }

// edges returns a word's first and last two bytes.
func edges(folded []byte, word words.Span) (head, tail uint32) {
	second := min(word.Start+1, word.End-1)
	return uint32(folded[word.Start])<<8 | uint32(folded[second]), uint32(folded[word.End-1-second+word.Start])<<8 | uint32(folded[word.End-1])
}

// Pairs returns the pairs that a document must have if it holds folded text.
func Pairs(folded []byte) (pairs []Pair) {
	spans := words.Split(nil, folded)
	for i := 1; i < len(spans); i++ {
		a, b := spans[i-1], spans[i]
		if a.End == 1 || int(b.Start) == len(folded)-1 { // one letter at an edge may be part of any word
			continue
		}
		_, tail := edges(folded, a)
		head, _ := edges(folded, b)
		pairs = append(pairs, pairOf(tail, head))
	}
	return pairs
}

// pairFilter is the Bloom filter of one document.
type pairFilter []byte

// newPairFilter spends more bits on prompts and replies: they are few, and are read first.
func newPairFilter(class Class, textSize int) pairFilter {
	if class == Tool {
		return make(pairFilter, 16+textSize/64)
	}
	return make(pairFilter, 16+textSize/16)
}

func (f pairFilter) bit(p Pair) (index uint64, mask byte) {
	return uint64(p) * uint64(len(f)) >> 32, 1 << (p & 7)
}

// addAll adds the pairs of some words, given the tail of the word before them, and returns the last one's.
func (f pairFilter) addAll(previous uint32, folded []byte, spans []words.Span) uint32 {
	for _, span := range spans {
		head, tail := edges(folded, span)
		index, mask := f.bit(pairOf(previous, head))
		f[index] |= mask
		previous = tail
	}
	return previous
}

func (f pairFilter) mayHold(pairs []Pair) bool {
	for _, p := range pairs {
		if index, mask := f.bit(p); len(f) > 0 && f[index]&mask == 0 {
			return false
		}
	}
	return true
}
