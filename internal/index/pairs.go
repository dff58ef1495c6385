package index

import (
	"math/bits"
	"slices"
	"unsafe"

	"skein/internal/words"
)

// Word positions would double the index, so for phrases each document has a small Bloom filter of its neighbouring
// words instead. Two are known by the gap and the two bytes on either side of it, which holds even when a phrase starts
// or ends inside a longer word. Common words meet everywhere in twos, so a short word between spaces also enters with both its neighbours.

// Pair stands for two or three words in a row.
type Pair uint32

const (
	shortWord = 6
	spaced    = 1 << 8 // of a gap that starts with white space; the low byte is the first other character in it
)

// neighbours is what the pairs of further words need to know of the last one.
type neighbours struct {
	tail   uint64 // the gap after it, and its last two bytes
	middle uint64 // the pair that it ended, if it may be the middle of three
}

// pairs returns the pairs that some words end, using room. The text must have slack.
// Little here branches on a word, since that would be mispredicted.
func (n *neighbours) pairs(room []Pair, folded []byte, spans []words.Span) []Pair {
	room = slices.Grow(room[:0], 2*len(spans))
	out, text := unsafe.Pointer(unsafe.SliceData(room)), unsafe.Pointer(unsafe.SliceData(folded))
	tail, middle, count := n.tail, n.middle, uintptr(0)
	for _, word := range spans {
		length := int64(word.End - word.Start)
		single := (length - 2) >> 63 // -1 or 0
		mask := uint64(0xffff ^ single&0xff00)
		two := (tail<<16 | load(text, word.Start)&mask) * scatter >> 32
		if tail>>16 != spaced {
			middle = 0
		}
		*(*[2]Pair)(unsafe.Add(out, 4*count)) = [2]Pair{Pair(two), Pair(middle*scatter>>32 ^ two)}
		count += 1 + uintptr(-middle>>63)
		if middle = two; tail>>16^spaced|uint64((shortWord-length)>>63) != 0 {
			middle = 0
		}
		tail = load(text, word.End-2-int32(single)) & mask
		// The length of white space does not count, as it does not in a phrase.
		at := word.End
		for visible(load(text, at)) == 0 && int(at)+8 <= len(folded) {
			at, tail = at+8, tail|spaced<<16
		}
		x := load(text, at)
		tail |= ^visible(x)&0x80<<17 | uint64(punctuation[byte(x>>(bits.TrailingZeros64(visible(x)|1<<63)&56))])<<16
	}
	n.tail, n.middle = tail, middle
	return room[:count]
}

// visible sets the high bit of the first of eight bytes that is not white space, and of none before it.
func visible(x uint64) uint64 { return (x | (x + 0x5f5f5f5f5f5f5f5f)) & 0x8080808080808080 }

// punctuation is zero for a byte that may begin a word.
var punctuation = func() (table [256]byte) {
	for _, c := range []byte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") {
		table[c] = c
	}
	return table
}()

// Pairs returns the pairs that a document must have if it holds folded text.
func Pairs(folded []byte) []Pair {
	// One letter at an edge may be part of any word.
	spans := slices.DeleteFunc(words.Split(nil, folded), func(word words.Span) bool { return word.End == 1 || int(word.Start) == len(folded)-1 })
	if len(spans) == 0 {
		return nil
	}
	return new(neighbours).pairs(nil, slices.Grow(folded, slack), spans)[1:] // the first word's is with nothing
}

// pairFilter is the Bloom filter of one document.
type pairFilter []byte

// newPairFilter spends more bits on prompts and replies: they are few, and are read first.
func newPairFilter(class Class, textSize int) pairFilter {
	if class == Tool {
		return make(pairFilter, 16+textSize/43)
	}
	return make(pairFilter, 16+textSize/9)
}

func (f pairFilter) bit(p Pair) (index uint64, mask byte) {
	return uint64(p) * uint64(len(f)) >> 32, 1 << (p >> 13 & 7)
}

func (f pairFilter) add(pairs []Pair) {
	for _, p := range pairs {
		index, mask := f.bit(p)
		f[index] |= mask
	}
}

func (f pairFilter) mayHold(pairs []Pair) bool {
	for _, p := range pairs {
		if index, mask := f.bit(p); len(f) > 0 && f[index]&mask == 0 {
			return false
		}
	}
	return true
}
