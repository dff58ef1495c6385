package index

import (
	"slices"
	"unsafe"

	"skein/internal/words"
)

// Word positions would double the index, so for phrases each document has a small
// Bloom filter of its neighbouring words instead. A pair is known by the first
// byte of the gap and the two on either side of it, which holds even when a phrase
// starts or ends inside a longer word.

// Pair stands for two words in a row.
type Pair uint32

func pairOf(tail, head uint32) Pair { return Pair((uint64(tail)<<16 | uint64(head)) * scatter >> 32) }

// edges returns a word's first two bytes, and its last two with the one after it. All white space counts as zero.
func edges(text unsafe.Pointer, word words.Span) (head, tail uint32) {
	single := (word.End - word.Start - 2) >> 31 // -1 or 0; a branch here would be mispredicted
	mask := uint32(0xffff ^ single&0xff00)
	after := int32(byte(load(text, word.End)))
	return uint32(load(text, word.Start)) & mask, uint32(load(text, word.End-2-single))&mask | uint32(after&((' '-after)>>31))<<16
}

// Pairs returns the pairs that a document must have if it holds folded text.
func Pairs(folded []byte) (pairs []Pair) {
	spans, text := words.Split(nil, folded), unsafe.Pointer(unsafe.SliceData(slices.Grow(folded, slack)))
	for i := 1; i < len(spans); i++ {
		a, b := spans[i-1], spans[i]
		if a.End == 1 || int(b.Start) == len(folded)-1 { // one letter at an edge may be part of any word
			continue
		}
		_, tail := edges(text, a)
		head, _ := edges(text, b)
		pairs = append(pairs, pairOf(tail, head))
	}
	return pairs
}

// pairFilter is the Bloom filter of one document.
type pairFilter []byte

// newPairFilter spends more bits on prompts and replies: they are few, and are read first.
func newPairFilter(class Class, textSize int) pairFilter {
	if class == Tool {
		return make(pairFilter, 16+textSize/48)
	}
	return make(pairFilter, 16+textSize/8)
}

func (f pairFilter) bit(p Pair) (index uint64, mask byte) {
	return uint64(p) * uint64(len(f)) >> 32, 1 << (p >> 13 & 7)
}

// addAll adds the pairs of some words, given the tail of the word before them, and returns the last one's.
func (f pairFilter) addAll(previous uint32, folded []byte, spans []words.Span) uint32 {
	text := unsafe.Pointer(&folded[0])
	for _, span := range spans {
		head, tail := edges(text, span)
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
