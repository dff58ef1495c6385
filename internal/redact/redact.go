// Package redact masks credentials in text.
//
// One pass looks every three bytes up in a small hash table of the rules' literals. Only at a hit does a rule
// examine the text, and a rule that declines has read a bounded stretch, so the work is linear on any input.
package redact

import (
	"strings"
	"sync"
)

// Version changes whenever Mask gives another answer for some text. Caches of masked text include it.
const Version = 2

const marker = "[REDACTED:"

// Mask replaces each secret in text with [REDACTED:kind]. Text without a secret is returned as it is, with no
// allocation. Mask is idempotent and safe for concurrent use.
func Mask(text string) string {
	f := sharedFilter()
	// Masking one secret can bring another within a rule's bounded view, so repeat until nothing changes.
	for changed := true; changed; {
		text, changed = f.mask(text)
	}
	return text
}

// A span is a range of bytes. The zero span means no match.
type span struct{ start, end int }

const (
	gramLen   = 3
	tableBits = 16
)

// A filter finds the places where a rule's literal may occur.
type filter struct {
	table   [1 << tableBits]uint8 // by hash of a gram: an index into buckets, 0 for none
	buckets [][]rule
}

var sharedFilter = sync.OnceValue(func() *filter { return newFilter(rules()) })

func newFilter(rules []rule) *filter {
	f := &filter{buckets: make([][]rule, 1)}
	for _, r := range rules {
		grams := []uint32{gramAt(r.literal, r.gram)}
		for i := 0; r.anyCase && i < gramLen; i++ {
			for _, gram := range grams {
				grams = append(grams, gram^0x20<<(8*i)) // the same with letter i in the other case
			}
		}
		for _, gram := range grams {
			slot := &f.table[hash(gram)]
			if *slot == 0 {
				*slot = uint8(len(f.buckets))
				f.buckets = append(f.buckets, nil)
			}
			f.buckets[*slot] = append(f.buckets[*slot], r)
		}
	}
	return f
}

func gramAt(s string, i int) uint32 { return uint32(s[i]) | uint32(s[i+1])<<8 | uint32(s[i+2])<<16 }

// hash depends on the low three bytes alone, because the multiplier shifts the fourth out.
func hash(gram uint32) uint32 { return gram * (0x9e3779 << 8) >> (32 - tableBits) }

// probe looks up the gram at i with one four-byte load.
func (f *filter) probe(s string, i int) uint8 {
	return f.table[hash(uint32(s[i])|uint32(s[i+1])<<8|uint32(s[i+2])<<16|uint32(s[i+3])<<24)]
}

// next returns the first position from i on whose gram is in the table, or -1.
func (f *filter) next(text string, i int) int {
	const stride = 8
	s := text[i:]
	for len(s) > stride+gramLen &&
		f.probe(s, 0)|f.probe(s, 1)|f.probe(s, 2)|f.probe(s, 3)|f.probe(s, 4)|f.probe(s, 5)|f.probe(s, 6)|f.probe(s, 7) == 0 {
		s = s[stride:]
	}
	for i = len(text) - len(s); i+gramLen <= len(text); i++ {
		if f.table[hash(gramAt(text, i))] != 0 {
			return i
		}
	}
	return -1
}

func (f *filter) mask(text string) (masked string, changed bool) {
	var out strings.Builder
	done := 0
	for i := f.next(text, 0); i >= 0; i = f.next(text, max(i+1, done)) {
		kind, secret := f.match(text, i)
		if secret.end <= done {
			continue
		}
		if done == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[done:max(done, secret.start)])
		out.WriteString(marker)
		out.WriteString(kind)
		out.WriteByte(']')
		done = secret.end
	}
	if done == 0 {
		return text, false
	}
	out.WriteString(text[done:])
	return out.String(), true
}

// match tries the rules whose gram may be at i.
func (f *filter) match(text string, i int) (kind string, secret span) {
	bucket := f.buckets[f.table[hash(gramAt(text, i))]]
	for k := range bucket {
		r := &bucket[k]
		at := span{i - r.gram, i - r.gram + len(r.literal)}
		if at.start < 0 || at.end > len(text) {
			continue
		}
		if found := text[at.start:at.end]; found == r.literal || r.anyCase && strings.EqualFold(found, r.literal) {
			if secret := r.find(text, at); secret.end > 0 {
				return r.kind, secret
			}
		}
	}
	return "", span{}
}
