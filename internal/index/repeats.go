package index

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"

	"skein/internal/words"
)

const (
	// longWord marks a hashed key. UTF-8 never ends in a byte that has both these bits.
	// The other 62 are trusted to tell a segment's words apart, as a source's key is.
	longWord = 0xc0 << 56
	scatter  = 0x9e3779b97f4a7c15 // multiplying by it spreads a key over the high bits
)

// keyOf returns a word of up to 8 bytes as itself, and a longer one as its hash.
func keyOf(word []byte) uint64 {
	if len(word) > 8 {
		return xxhash.Sum64(word) | longWord
	}
	var padded [8]byte
	copy(padded[:], word)
	return binary.LittleEndian.Uint64(padded[:])
}

type keyed struct {
	key uint64
	words.Span
}

// repeats drops most of the words that a document has had before, which are four in five.
// It fits the processor's first cache, and its loops have no branch to mispredict.
type repeats struct {
	seen       [1 << 12]uint64
	salt       uint64 // differs for each document, which spares clearing the table
	kept, long []keyed
}

func (r *repeats) reset() { r.salt = rand.Uint64() }

// isNew returns 1 or 0, and remembers the key.
func (r *repeats) isNew(key uint64) int {
	place := &r.seen[key*scatter>>52]
	was := *place
	*place = key ^ r.salt
	return count(was != *place)
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// drop returns the words that may be new. folded must have room for eight more bytes.
func (r *repeats) drop(folded []byte, spans []words.Span) []keyed {
	r.kept, r.long = slices.Grow(r.kept[:0], len(spans)), slices.Grow(r.long[:0], len(spans))
	kept, long, keptCount, longCount := r.kept[:len(spans)], r.long[:len(spans)], 0, 0
	for _, span := range spans {
		length := uint(span.End - span.Start)
		isLong := count(length > 8)
		key := binary.LittleEndian.Uint64(folded[span.Start:span.Start+8]) & (^uint64(0) >> ((64 - 8*length) & 63))
		key &= uint64(isLong - 1) // zero, which is no word's, for a long one
		kept[keptCount], long[longCount].Span = keyed{key, span}, span
		keptCount, longCount = keptCount+r.isNew(key)&^isLong, longCount+isLong
	}
	for _, word := range long[:longCount] {
		word.key = keyOf(folded[word.Start:word.End])
		kept[keptCount] = word
		keptCount += r.isNew(word.key)
	}
	return kept[:keptCount]
}
