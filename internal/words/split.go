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

// Split appends the words of folded text to spans.
func Split(spans []Span, folded []byte) []Span {
	// Word edges come out of a bitmap of 64 bytes at a time. Starts and ends alternate,
	// so they are written straight into the spans.
	var tail [64]byte
	first := len(spans)
	var edges []int32
	count, carry, wide := 0, uint64(0), uint64(0)
	for base := 0; base <= len(folded); base += 64 {
		chunk := &tail
		if base+64 <= len(folded) {
			chunk = (*[64]byte)(folded[base:])
		} else {
			copy(tail[:], folded[base:])
		}
		var inWord uint64
		for i := 56; i >= 0; i -= 8 {
			x := binary.LittleEndian.Uint64(chunk[i:])
			wide |= x
			letters := between(x&^highs, 'a', 'z') | between(x&^highs, '0', '9') | x&highs
			inWord = inWord<<8 | letters*0x0002040810204081>>56
		}
		changes := inWord ^ (inWord<<1 | carry)
		if count+80 > len(edges) {
			spans = slices.Grow(spans[:first+(count+1)/2], 64)
			edges = unsafe.Slice(&spans[:first+1][first].Start, 2*(cap(spans)-first))
		}
		next := count + bits.OnesCount64(changes)
		for ; count < next; count += 12 { // writing a few too many is cheaper than a mispredicted branch
			out := (*[12]int32)(edges[count:])
			for i := 0; i < len(out); i += 2 {
				out[i], changes = int32(base+bits.TrailingZeros64(changes)), changes&(changes-1)
				out[i+1], changes = int32(base+bits.TrailingZeros64(changes)), changes&(changes-1)
			}
		}
		count, carry = next, inWord>>63
	}
	if spans = spans[:first+count/2]; wide&highs == 0 {
		return spans
	}
	return splitWide(spans, first, folded)
}

// splitWide looks again at the runs that hold other than ASCII.
func splitWide(spans []Span, first int, folded []byte) []Span {
	runs := spans[first:] // the words gather behind these, and then take their place
	wide := -1
	for _, run := range runs {
		if wide < int(run.Start) {
			wide = nextWide(folded, int(run.Start))
		}
		if wide >= int(run.End) {
			spans = append(spans, run)
			continue
		}
		start := run.Start
		for at := run.Start; at < run.End; at++ {
			if folded[at] < utf8.RuneSelf {
				continue
			}
			r, size := utf8.DecodeRune(folded[at:run.End])
			if next := at + int32(size); !Joins(r) {
				if start < at {
					spans = append(spans, Span{start, at})
				}
				if standsAlone(r) {
					spans = append(spans, Span{at, next})
				}
				start = next
			}
			at += int32(size) - 1
		}
		if start < run.End {
			spans = append(spans, Span{start, run.End})
		}
	}
	return slices.Delete(spans, first, first+len(runs))
}

// nextWide returns a place at or a little before the next byte that is not ASCII.
func nextWide(folded []byte, at int) int {
	for at+8 <= len(folded) && binary.LittleEndian.Uint64(folded[at:])&highs == 0 {
		at += 8
	}
	return at
}

// Joins reports whether a character forms one word with its like on either side.
func Joins(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && r < 0x3000) && !standsAlone(r)
}

// standsAlone recognises Thai, Lao, Chinese, Japanese, Korean and emoji.
func standsAlone(r rune) bool {
	return r >= 0xe00 && r <= 0xeff || r >= 0x2600 && r <= 0x27bf || r >= 0x3040 && r <= 0xd7a3 || r >= 0xf900 && r <= 0xfaff || r >= 0x1f000
}
