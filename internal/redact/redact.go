// Package redact masks credentials in text.
//
// One pass looks three-byte grams up in a small hash table of the rules' literals. Only at a hit does a rule
// examine the text, and a rule that declines has read a bounded stretch, so the work is linear on any input.
package redact

import (
	"strconv"
	"strings"
)

// Version changes whenever Mask gives another answer for some text. Caches of masked text include it.
const Version = 6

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

// Named returns a field's value in a form that Mask can judge without the document around it:
// as an assignment if only the field's name shows it to be a secret, and otherwise as it is.
func Named(name, value string) string {
	if sharedFilter().next(name, 0) < 0 {
		return value
	}
	assignment := name + ": " + strconv.Quote(value)
	if strings.HasPrefix(Mask(assignment), name+`: "`+marker) && !strings.HasPrefix(Mask(value), marker) {
		return assignment
	}
	return value
}

// A span is a range of bytes. The zero span means no match.
type span struct{ start, end int }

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
		done = wrappedEnd(text, secret.end)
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
