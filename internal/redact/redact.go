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
const Version = 1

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
	tableBits = 14
)

// A filter finds the places where a rule's literal may occur.
type filter struct {
	table   [1 << tableBits]uint8 // by hash of a gram: an index into buckets, 0 for none
	buckets [][]rule
}

var sharedFilter = sync.OnceValue(func() *filter {
	f := &filter{buckets: make([][]rule, 1)}
	for _, r := range rules() {
		slot := &f.table[hash(gramAt(r.literal, r.gram))]
		if *slot == 0 {
			*slot = uint8(len(f.buckets))
			f.buckets = append(f.buckets, nil)
		}
		f.buckets[*slot] = append(f.buckets[*slot], r)
	}
	return f
})

func gramAt(s string, i int) uint32 {
	return uint32(s[i]) | uint32(s[i+1])<<8 | uint32(s[i+2])<<16 | 0x202020
}

// hash depends on the low three bytes alone, because the multiplier shifts the fourth out.
func hash(gram uint32) uint32 { return gram * (0x9e3779 << 8) >> (32 - tableBits) }

// wordAt compiles to one load. The bits it sets fold letters to lower case.
func wordAt(s string) uint64 {
	_ = s[7]
	return (uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56) | 0x2020202020202020
}

// next returns the first position from i on whose gram is in the table, or -1.
func (f *filter) next(text string, i int) int {
	t := &f.table
	for ; i+8 <= len(text); i += 6 {
		w := wordAt(text[i : i+8])
		if t[hash(uint32(w))]|t[hash(uint32(w>>8))]|t[hash(uint32(w>>16))]|
			t[hash(uint32(w>>24))]|t[hash(uint32(w>>32))]|t[hash(uint32(w>>40))] != 0 {
			break
		}
	}
	for ; i+gramLen <= len(text); i++ {
		if t[hash(gramAt(text, i))] != 0 {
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
