package search

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
	"unsafe"

	"skein/internal/words"
)

// anchor is the two neighbouring bytes of a sieve's fragments that text is least likely to hold.
type anchor struct {
	chain    chain // nil if no fragment has two
	fragment int
	at       int
}

func anchorOf(chains []chain) (best anchor) {
	rarest := -1
	for _, c := range chains {
		for i := range c {
			last := i > 0 && i == len(c)-1 // at the start of any field it would pass, with nothing after it to check
			for at := range len(c[i].Text) - 1 {
				if rarity := words.Rarity(c[i].Text[at]) + words.Rarity(c[i].Text[at+1]); rarity > rarest && (!last || rarest < 0) {
					best, rarest = anchor{c, i, at}, rarity
				}
			}
		}
	}
	return best
}

// suspects rules out most stored lines in one pass, without folding them. It looks only
// at the sieve's anchor, and at the characters that are escaped or not ASCII.
func (s *sieve) suspects(line []byte) bool {
	if !s.ascii || s.anchor.chain == nil {
		return true
	}
	pair := s.anchor.chain[s.anchor.fragment].Text[s.anchor.at:]
	harmless := utf8.RuneError // the last character that was found to be, since they come in runs
	for at := 0; at < len(line); at++ {
		if at = nextStop(line, at, pair[0], pair[1]); at >= len(line) {
			break
		}
		r, size := rune(0), 0
		if line[at] >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(line[at:])
		} else if escaped, ok := escapedAt(line[at:]); ok {
			r, size = escaped, 1
		} else if s.anchor.chain.mayPass(s.anchor.fragment, line, at-s.anchor.at) {
			return true
		}
		if size > 0 && r != harmless {
			if s.matters(r) {
				return true
			}
			harmless = r
		}
		at += max(size-1, 0)
	}
	return false
}

// mayPass reports whether the i-th fragment is at a place, with the rest around it as far as its field goes.
func (c chain) mayPass(i int, line []byte, at int) bool {
	if at < 0 || !startsWith(line[at:], c[i].Text) {
		return false
	}
	if whole, resumes := c.follow(i, line[at:]); !whole && resumes == 0 {
		return false
	}
	for ; i > 0 && !mayStartField(line, at); i-- {
		if before := c[i-1].Text; len(before) == 1 && isEscapedSpace(before[0]) { // going back, it looks like white space
			return true
		}
		end := len(trimSpace(line[:at]))
		if start := end - len(c[i-1].Text); end == at || start < 0 || !startsWith(line[start:], c[i-1].Text) {
			return false
		}
		at = end - len(c[i-1].Text)
	}
	return true
}

const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
	lower = 0x20 * ones
)

// nextStop returns the next place that may hold a and b in any case, \u, or a byte that is not ASCII.
// In the last few bytes that is every place.
func nextStop(line []byte, at int, a, b byte) int {
	return at + skipPlain(line[at:], uint64(a)*ones|lower, uint64(b)*ones|lower, '\\'*ones|lower, 'u'*ones, lower, ones)
}

// skipPlain is given its constants, so that the compiler holds them in registers.
//
//go:noinline
func skipPlain(text []byte, a, b, backslash, u, lower, ones uint64) (at int) {
	p := unsafe.Pointer(unsafe.SliceData(text))
	stops := func(at int) uint64 {
		x := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, at))[:]) | lower
		y := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, at+1))[:]) | lower
		return ((x ^ a) | (y ^ b)) - ones | (((x ^ backslash) | (y ^ u)) - ones) | x
	}
	for ; at+17 <= len(text); at += 16 {
		if first, second := stops(at)&highs, stops(at+8)&highs; first|second != 0 {
			low := bits.TrailingZeros64(first)
			return at + (low+bits.TrailingZeros64(second)&-(low>>6))/8
		}
	}
	return at
}

// startsWith ignores the case of ASCII letters, and takes some other characters for one another too.
func startsWith(text, prefix []byte) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i, c := range prefix {
		if (text[i]^c)&^0x20 != 0 {
			return false
		}
	}
	return true
}
