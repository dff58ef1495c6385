package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Span is where a word is in folded text.
type Span struct{ Start, End int32 }

// Split appends the words of folded text to spans.
func Split(spans []Span, folded []byte) []Span {
	// Word edges come out of a bitmap of 64 bytes at a time, so the loop has no
	// branch that depends on a word's length.
	var edges [66]int32
	var tail [64]byte
	first, count, carry, wide := len(spans), 0, uint64(0), uint64(0)
	for base := 0; base <= len(folded); base += 64 {
		chunk := &tail
		if base+64 <= len(folded) {
			chunk = (*[64]byte)(folded[base:])
		} else {
			copy(tail[:], folded[base:])
		}
		var inWord uint64
		for i := range 8 {
			x := binary.LittleEndian.Uint64(chunk[8*i:])
			wide |= x
			letters := between(x&^highs, 'a', 'z') | between(x&^highs, '0', '9') | x&highs
			inWord |= letters * 0x0002040810204081 >> 56 << (8 * i)
		}
		for changes := inWord ^ (inWord<<1 | carry); changes != 0; changes &= changes - 1 {
			edges[count] = int32(base + bits.TrailingZeros64(changes))
			count++
		}
		for i := 0; i+1 < count; i += 2 {
			spans = append(spans, Span{edges[i], edges[i+1]})
		}
		carry, edges[0], count = inWord>>63, edges[count&^1], count&1
	}
	if wide&highs == 0 {
		return spans
	}
	return splitWide(spans, first, folded)
}

// splitWide looks again at the runs that hold other than ASCII.
func splitWide(spans []Span, first int, folded []byte) []Span {
	runs := slices.Clone(spans[first:])
	spans = spans[:first]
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
	return spans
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
