package words

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
)

// byRarity orders the bytes of ordinary text and code, commonest first.
const byRarity = " \n\tetrnsiaocldupmfgh0b12v.,3x4y6w85k97"

// Needle finds one piece of folded text fast. bytes.Index slows to a crawl when
// the first byte is common; this tests the two rarest bytes, eight places at once.
type Needle struct {
	Text         []byte
	rarest, next int
}

// NewNeedle prepares to find text, which must not be empty.
func NewNeedle(text string) Needle {
	rarity := func(i int) uint { return uint(strings.IndexByte(byRarity, text[i])) } // unlisted is greatest
	n := Needle{Text: []byte(text)}
	for i := range len(text) {
		if rarity(i) > rarity(n.rarest) {
			n.rarest = i
		}
	}
	for i := range len(text) {
		if i != n.rarest && (n.next == n.rarest || rarity(i) >= rarity(n.next)) {
			n.next = i
		}
	}
	return n
}

// Index returns the first place of the needle in text at or after from, or -1.
func (n *Needle) Index(text []byte, from int) int {
	if len(n.Text) > 1 {
		a, b := uint64(n.Text[n.rarest])*ones, uint64(n.Text[n.next])*ones
		for last := len(text) - len(n.Text) - 16; from <= last; from += 16 {
			first, second := (*[16]byte)(text[from+n.rarest:]), (*[16]byte)(text[from+n.next:])
			low := zeros((binary.LittleEndian.Uint64(first[:]) ^ a) | (binary.LittleEndian.Uint64(second[:]) ^ b))
			high := zeros((binary.LittleEndian.Uint64(first[8:]) ^ a) | (binary.LittleEndian.Uint64(second[8:]) ^ b))
			if low|high == 0 {
				continue
			}
			for half, maybe := range [2]uint64{low, high} {
				for ; maybe != 0; maybe &= maybe - 1 {
					if at := from + 8*half + bits.TrailingZeros64(maybe)/8; bytes.HasPrefix(text[at:], n.Text) {
						return at
					}
				}
			}
		}
	}
	if at := bytes.Index(text[from:], n.Text); at >= 0 {
		return from + at
	}
	return -1
}

// zeros marks each zero byte of x, and may mark a byte above one.
func zeros(x uint64) uint64 { return (x - ones) &^ x & highs }
