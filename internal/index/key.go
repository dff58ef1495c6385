package index

import (
	"math/bits"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"skein/internal/words"
)

// longWord marks a hashed key. UTF-8 never ends in a byte that has both these bits.
// The other 62 are trusted to tell a segment's words apart, as a source's key is.
const longWord = 0xc0 << 56

// keysOf gives each word a key: itself if it has up to 8 bytes, else its hash. The text must have slack.
func keysOf(keys []uint64, folded []byte, spans []words.Span) []uint64 {
	text := unsafe.Pointer(&folded[0])
	for i, span := range spans[:len(keys)] {
		length := span.End - span.Start
		if length > 16 {
			keys[i] = xxhash.Sum64(folded[span.Start:span.End]) | longWord
			continue
		}
		// Both kinds are worked out, since a branch between them would be mispredicted.
		first, past := load(text, span.Start), length-8
		high, low := bits.Mul64(first^scatter, load(text, span.Start+past&^(past>>31))^0xe7037ed1a0b428db)
		key := high ^ low + uint64(length) | longWord
		if short := first & (^uint64(0) >> (uint(-8*past) % 64)); past <= 0 {
			key = short
		}
		keys[i] = key
	}
	return keys
}

// keyOf is keysOf for one word.
func keyOf(word []byte) uint64 {
	return keysOf(make([]uint64, 1), word, []words.Span{{End: int32(len(word))}})[0]
}
