package index

import (
	"bytes"
	"strings"

	"skein/internal/redact"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/words"
)

// Class is the part of a conversation that text belongs to. A greater one ranks higher.
type Class uint8

// The classes.
const (
	Tool Class = iota
	Reply
	Prompt
	classes
)

// ClassOf returns the class of a kind of block, and false for a kind that is not searched.
func ClassOf(kind session.Kind) (Class, bool) {
	switch {
	case kind == session.Prompt:
		return Prompt, true
	case kind.IsTool():
		return Tool, true
	}
	return Reply, kind.IsConversation()
}

// Searchable returns text as a search sees it, without escape sequences and
// secrets, and appends its folded form to dst. There a mask's label is blanked,
// so that it matches no word.
func Searchable(dst []byte, text string) (folded []byte, masked string) {
	if strings.IndexByte(text, 0x1b) >= 0 {
		text = safetext.Block(text)
	}
	masked = redact.Mask(text)
	folded = words.Fold(dst, masked)
	for rest := folded[len(dst):]; masked != text; {
		start := bytes.Index(rest, []byte("[redacted:"))
		if start < 0 {
			break
		}
		rest = rest[start:]
		clear(rest[:max(1, bytes.IndexByte(rest[:min(len(rest), 64)], ']')+1)])
	}
	return folded, masked
}
