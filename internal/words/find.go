package words

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// byRarity orders the bytes of ordinary text and code, commonest first.
const byRarity = " \n\tetrnsiaocldupmfgh0b12v.,3x4y6w85k97"

// Needle finds one piece of folded text fast. bytes.Index slows to a crawl when
// the first byte is common; this tests the two rarest bytes, eight places at once.
type Needle struct {
	Text         []byte
	rarest, next int
}

// Rarity ranks a byte of folded text. The least common are all 255.
func Rarity(b byte) int { return int(uint8(strings.IndexByte(byRarity, b))) }

// NewNeedle prepares to find text, which must not be empty.
func NewNeedle(text string) Needle {
	rarity := func(i int) int { return Rarity(text[i]) }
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
	const block = 32
	a, b := uint64(n.Text[n.rarest])*ones, uint64(n.Text[n.next])*ones
	for last := len(text) - len(n.Text) - block; len(n.Text) > 1 && from <= last; from += block {
		if from += skip(text[from+n.rarest:], text[from+n.next:], last-from, a, b, ones); from > last {
			break
		}
		for at := from; at < from+block; at += 8 {
			x := binary.LittleEndian.Uint64(text[at+n.rarest:]) ^ a | (binary.LittleEndian.Uint64(text[at+n.next:]) ^ b)
			for maybe := (x - ones) &^ x & highs; maybe != 0; maybe &= maybe - 1 {
				if found := at + bits.TrailingZeros64(maybe)/8; bytes.HasPrefix(text[found:], n.Text) {
					return found
				}
			}
		}
	}
	if at := bytes.Index(text[from:], n.Text); at >= 0 {
		return from + at
	}
	return -1
}

// skip passes over the blocks of 32 bytes, starting up to last, in which first never holds a where second holds b.
// Like mark, it is given its constant.
//
//go:noinline
func skip(first, second []byte, last int, a, b, ones uint64) (at int) {
	p, q := unsafe.Pointer(&first[0]), unsafe.Pointer(&second[0])
	zeros := func(at int) uint64 { // sets the high bit of each zero byte, and perhaps of those above it
		x := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, at))[:]) ^ a | (binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(q, at))[:]) ^ b)
		return (x - ones) &^ x
	}
	for at <= last && (zeros(at)|zeros(at+8)|zeros(at+16)|zeros(at+24))&highs == 0 {
		at += 32
	}
	return at
}
