package redact

import (
	"math/bits"
	"sync"
)

const (
	gramLen   = 3
	tableBits = 16
	// multiplier was picked from many for sending few of the grams of code and English to a used slot.
	multiplier = 0x199eed
	// nearby is the empty bucket. Its grams start one byte into a rule's, which lets the scan skip every other byte.
	nearby = 1
)

// A filter finds the places where a rule's literal may occur.
type filter struct {
	table   [1 << tableBits]uint8 // by hash of a gram: an index into buckets, 0 for none
	buckets [][]rule
}

var sharedFilter = sync.OnceValue(func() *filter { return newFilter(rules()) })

func newFilter(rules []rule) *filter {
	f := &filter{buckets: make([][]rule, nearby+1)}
	for _, r := range rules {
		for _, gram := range r.spellings(r.literal[r.gram:][:gramLen]) {
			slot := &f.table[hash(gramAt(gram, 0))]
			if *slot <= nearby {
				*slot = uint8(len(f.buckets))
				f.buckets = append(f.buckets, nil)
			}
			f.buckets[*slot] = append(f.buckets[*slot], r)
			for _, next := range r.afterGram() {
				slot := &f.table[hash(gramAt(gram[1:]+next, 0))]
				*slot = max(*slot, nearby)
			}
		}
	}
	return f
}

// spellings returns the ways in which the rule lets a part of its literal be written.
func (r rule) spellings(part string) []string {
	all := []string{part}
	for i := range len(part) {
		if r.anyCase && letter.at(part, i) {
			for _, s := range all {
				all = append(all, s[:i]+string(rune(s[i]^0x20))+s[i+1:])
			}
		}
	}
	return all
}

// afterGram returns every byte that can follow the rule's gram in a match.
func (r rule) afterGram() (next []string) {
	if rest := r.literal[r.gram+gramLen:]; rest != "" {
		return r.spellings(rest[:1])
	}
	never := blank // after a token's prefix
	if r.anyCase {
		never = letter // after the keyword that ends a name
	}
	for c := byte('\t'); c <= '~'; c++ {
		if (c == '\t' || c >= ' ') && classOf(c)&never == 0 {
			next = append(next, string(rune(c)))
		}
	}
	return next
}

func gramAt(s string, i int) uint32 { return uint32(s[i]) | uint32(s[i+1])<<8 | uint32(s[i+2])<<16 }

// hash depends on the low three bytes alone, because the multiplication shifts the fourth out.
func hash(gram uint32) uint32 { return gram * (multiplier << 8) >> (32 - tableBits) }

// probe looks up the gram at i with one four-byte load.
func (f *filter) probe(s string, i int) uint32 {
	return uint32(f.table[hash(uint32(s[i])|uint32(s[i+1])<<8|uint32(s[i+2])<<16|uint32(s[i+3])<<24)])
}

// next returns the first position from i on at which a rule's gram may be, or -1.
func (f *filter) next(text string, i int) int {
	const block = 32
	for ; i+block+gramLen <= len(text); i += block {
		// Probes that overlapped within one expression would be compiled to single-byte loads, at half the speed.
		var quarters uint32 // one byte for each quarter of the block, not zero if it has a hit
		for phase := 1; phase <= 3; phase += 2 {
			s := text[i+phase : i+phase+block]
			quarters |= f.probe(s, 0) | f.probe(s, 4) | (f.probe(s, 8)|f.probe(s, 12))<<8 |
				(f.probe(s, 16)|f.probe(s, 20))<<16 | (f.probe(s, 24)|f.probe(s, 28))<<24
		}
		for quarters != 0 {
			first := bits.TrailingZeros32(quarters) &^ 7 // both its lowest bit and its offset in the block
			for at := i + first; at < i+first+block/4; at++ {
				if f.probe(text[at:at+4], 0) > nearby {
					return at
				}
			}
			quarters &^= 0xff << first
		}
	}
	for ; i+gramLen <= len(text); i++ {
		if f.table[hash(gramAt(text, i))] > nearby {
			return i
		}
	}
	return -1
}
