package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// Span is where a word is in folded text.
type Span struct{ Start, End int32 }

const (
	chunkSize = 64
	edgeRoom  = 2 * chunkSize // more than one chunk can write
)

// Split appends the words of folded text to spans.
func Split(spans []Span, folded []byte) []Span {
	// Starts and ends alternate, so edges are written straight into the spans, and an odd count means an open word.
	var tail [chunkSize]byte
	var edges []int32
	first, count := len(spans), 0
	for base := 0; base <= len(folded); {
		if count+edgeRoom > len(edges) {
			spans = slices.Grow(spans[:first+(count+1)/2], edgeRoom)
			edges = unsafe.Slice(&spans[:first+1][first].Start, 2*(cap(spans)-first))
		}
		chunk, room := &tail, (*[edgeRoom]int32)(edges[count:])
		if base+chunkSize <= len(folded) {
			chunk = (*[chunkSize]byte)(folded[base:])
		} else {
			clear(tail[copy(tail[:], folded[base:]):])
		}
		if inWord, ascii := mark(chunk, &alphanumeric); ascii {
			count += writeEdges(room, int32(base), inWord^(inWord<<1|uint64(count&1)))
			base += chunkSize
		} else {
			written, end := writeWideEdges(room, folded, base, count&1 == 1)
			count, base = count+written, end
		}
	}
	return spans[:first+count/2]
}

// alphanumeric holds what to add to an ASCII byte for its high bit to say that it has passed each end of
// the digits and the letters; then the mask of those bits, and the factor that moves them all to the top byte.
var alphanumeric = [...]uint64{(0x80 - '0') * ones, (0x7f - '9') * ones, (0x80 - 'a') * ones, (0x7f - 'z') * ones, highs, 0x0002040810204081}

// mark sets a bit for each letter and digit, if all the bytes are ASCII. It is
// kept apart and is given its constants, so that the compiler holds them in registers.
//
//go:noinline
func mark(chunk *[chunkSize]byte, constants *[6]uint64) (inWord uint64, ascii bool) {
	a, b, c, d, highs, gather := constants[0], constants[1], constants[2], constants[3], constants[4], constants[5]
	var all uint64
	eight := func(at int) {
		x := binary.LittleEndian.Uint64(chunk[at:])
		all, inWord = all|x, inWord<<8|((x+a)^(x+b)^(x+c)^(x+d))&highs*gather>>56
	}
	for half := 32; half >= 0; half -= 32 {
		eight(half&32 + 24)
		eight(half&32 + 16)
		eight(half&32 + 8)
		eight(half & 32)
	}
	return inWord, all&highs == 0
}

// writeEdges writes the place of each set bit, and returns their number.
//
//go:noinline
func writeEdges(edges *[edgeRoom]int32, base int32, changes uint64) int {
	count := bits.OnesCount64(changes)
	next := func() int32 {
		at := base + int32(bits.TrailingZeros64(changes))
		changes &= changes - 1
		return at
	}
	for i := 0; i < 24 || i < count; i += 8 { // writing a few too many is cheaper than a mispredicted branch
		out := (*[8]int32)(edges[i%chunkSize:])
		out[0], out[1], out[2], out[3] = next(), next(), next(), next()
		out[4], out[5], out[6], out[7] = next(), next(), next(), next()
	}
	return count
}

// writeWideEdges goes through a chunk one character at a time, and returns where it stopped.
func writeWideEdges(edges *[edgeRoom]int32, folded []byte, base int, open bool) (count, end int) {
	for end = base; end < min(base+chunkSize, len(folded)); {
		r, size := rune(folded[end]), 1
		joins, alone := r >= 'a' && r <= 'z' || r >= '0' && r <= '9', false
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(folded[end:])
			alone = standsAlone(r)
			joins = !alone && Joins(r)
		}
		if joins != open {
			edges[count], count, open = int32(end), count+1, joins
		}
		if alone {
			edges[count], edges[count+1], count = int32(end), int32(end+size), count+2
		}
		end += size
	}
	return count, end
}

// Joins reports whether a character forms one word with its like on either side.
func Joins(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && r < 0x3000) && !standsAlone(r)
}

// standsAlone recognises Thai, Lao, Chinese, Japanese, Korean and emoji.
func standsAlone(r rune) bool {
	return r >= 0xe00 && r <= 0xeff || r >= 0x2600 && r <= 0x27bf || r >= 0x3040 && r <= 0xd7a3 || r >= 0xf900 && r <= 0xfaff || r >= 0x1f000
}
