package search

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"skein/internal/words"
)

// sieve tells from a stored line of JSON that a term cannot be in it, several
// times faster than decoding it would. Whenever in doubt, it lets the line through.
type sieve struct {
	chains  []chain
	letters string // those of the chains, and white space
	ascii   bool
	anchor  anchor
}

// chain is fragments of the term that JSON stores as they are, with white space between them.
type chain []words.Needle

// longestChain lets a set of a chain's fragments be one number.
const longestChain = 64

// mayBeRewritten recognises what JSON may escape, and what a decoder may add.
func mayBeRewritten(r rune) bool {
	return strings.ContainsRune(`"\/<>&:@`, r) || r < ' ' || r == '\uFFFD'
}

// require adds text that every match holds, given as what stands between its spaces.
func (s *sieve) require(segments []string) {
	s.letters += whiteSpace
	open := false // the last chain reaches the end of the last segment
	for _, segment := range segments {
		fragments := strings.FieldsFunc(segment, mayBeRewritten)
		for i, fragment := range fragments {
			if i > 0 || !open || !strings.HasPrefix(segment, fragment) || len(s.chains[len(s.chains)-1]) == longestChain {
				s.chains = append(s.chains, nil)
			}
			last := &s.chains[len(s.chains)-1]
			*last, s.letters = append(*last, words.NewNeedle(fragment)), s.letters+fragment
		}
		open = len(fragments) > 0 && strings.HasSuffix(segment, fragments[len(fragments)-1])
	}
	s.anchor = anchorOf(s.chains)
	s.ascii = utf8.RuneCountInString(s.letters) == len(s.letters)
}

// passes takes a line in folded form.
func (s *sieve) passes(line []byte) bool {
	// Text may be JSON inside JSON, and then a string's own backslashes cannot be told from escapes. So each depth is tried.
	const deepest = 3
	missing := s.chains
	for depth := 0; ; depth++ {
		at := slices.IndexFunc(missing, func(c chain) bool { return !c.mayBeIn(line) })
		if at < 0 {
			return true
		}
		matters, opaque := s.weighEscapes(line)
		if !matters || opaque || depth == deepest {
			return matters
		}
		missing = slices.DeleteFunc(slices.Clone(missing[at:]), func(c chain) bool { return c.mayBeIn(line) })
		line = unescape(line)
	}
}

// mayBeIn allows for a decoder that joins fields: where one ends, the chain may go on at the start of any.
func (c chain) mayBeIn(line []byte) bool {
	for starts := uint64(1); starts != 0; starts &= starts - 1 {
		first := bits.TrailingZeros64(starts)
		for at := c[first].Index(line, 0); at >= 0; at = c[first].Index(line, at+1) {
			if first > 0 && !mayStartField(line, at) {
				continue
			}
			whole, resumes := c.follow(first, line[at:])
			if starts |= resumes; whole {
				return true
			}
		}
	}
	return false
}

// follow goes along text, which starts with the i-th fragment. It returns the set of fragments before which a field may end.
func (c chain) follow(i int, text []byte) (whole bool, resumes uint64) {
	for ; i < len(c)-1; i++ {
		after := text[len(c[i].Text):]
		rest := skipSpace(after)
		// A field ends at a quote or a tag, and a number without either.
		if mayEndField(rest) || len(rest) == len(after) && text[len(c[i].Text)-1] <= '9' {
			resumes |= 1 << (i + 1)
		}
		if next := c[i+1].Text; len(rest) == len(after) || !startsWith(rest, next) {
			return false, resumes
		}
		text = rest
	}
	return true, resumes
}

// mayEndField reports whether text starts with a tag, or with a quote that may close a string that is searched.
// A field's name is one only where it names an object, as a changed file's path does.
func mayEndField(text []byte) bool {
	if len(text) == 0 || text[0] == '<' {
		return true
	}
	value, isName := bytes.CutPrefix(bytes.TrimLeft(text, `\`), []byte(`":`))
	return (text[0] == '"' || text[0] == '\\') && (!isName || bytes.HasPrefix(skipSpace(value), []byte("{")))
}

// mayStartField reports whether a place comes after a quote or a tag, either perhaps escaped, or could be a number's.
func mayStartField(line []byte, at int) bool {
	before := trimSpace(line[:at])
	_, escaped := escapedAt(before[max(0, len(before)-escapeSize):])
	return line[at] <= '9' || len(before) == 0 || before[len(before)-1] == '"' || before[len(before)-1] == '>' || escaped
}

// trimSpace is skipSpace at the other end.
func trimSpace(text []byte) []byte {
	for {
		text = bytes.TrimRight(text, " ")
		last := len(text) - 1
		if last < 1 || text[last-1] != '\\' || !isEscapedSpace(text[last]) {
			return text
		}
		text = bytes.TrimRight(text[:last], `\`)
	}
}

func isEscapedSpace(letter byte) bool {
	return letter == 'n' || letter == 't' || letter == 'r' || letter == 'f'
}

// skipSpace passes over white space, however many times it was escaped.
func skipSpace(text []byte) []byte {
	for len(text) > 0 {
		if text[0] == ' ' {
			text = text[1:]
			continue
		}
		escaped := text
		for len(escaped) > 0 && escaped[0] == '\\' {
			escaped = escaped[1:]
		}
		if len(escaped) == len(text) || len(escaped) == 0 || !isEscapedSpace(escaped[0]) {
			break
		}
		text = escaped[1:]
	}
	return text
}

var unicodeEscape = sync.OnceValue(func() words.Needle { return words.NewNeedle(`\u`) })

// weighEscapes reports whether a line has an escape that may stand for part of the term, or for nothing,
// and whether one begins a terminal's sequence, which takes more text with it.
func (s *sieve) weighEscapes(line []byte) (matters, opaque bool) {
	escape := unicodeEscape()
	for at := escape.Index(line, 0); at >= 0; at = escape.Index(line, at+1) {
		if r, ok := escapedAt(line[at:]); r == 0x1b {
			return true, true
		} else if ok && !matters {
			matters = s.matters(r)
		}
	}
	return matters, false
}

func (s *sieve) matters(r rune) bool {
	var room [32]byte
	folded := words.Fold(room[:0], string(r))
	return r == 0x1b || r >= utf8.RuneSelf && !s.ascii || utf16.IsSurrogate(r) || len(folded) == 0 || bytes.ContainsAny(folded, s.letters)
}

const escapeSize = len(`\u0000`)

func escapedAt(text []byte) (r rune, ok bool) {
	if len(text) < escapeSize || string(text[:2]) != `\u` {
		return 0, false
	}
	code, err := strconv.ParseUint(string(text[2:escapeSize]), 16, 16)
	return rune(code), err == nil
}

// unescape undoes one depth of a folded line's numbered escapes and doubled backslashes. The others stay, as the sieve knows them.
func unescape(line []byte) []byte {
	out := make([]byte, 0, len(line))
	for at := bytes.IndexByte(line, '\\'); at >= 0; at = bytes.IndexByte(line, '\\') {
		out, line = append(out, line[:at]...), line[at:]
		r, ok := escapedAt(line)
		if !ok {
			out, line = append(out, '\\'), bytes.TrimPrefix(line[1:], []byte{'\\'})
			continue
		}
		line = line[escapeSize:]
		if low, _ := escapedAt(line); utf16.DecodeRune(r, low) != utf8.RuneError {
			r, line = utf16.DecodeRune(r, low), line[escapeSize:]
		}
		if strings.ContainsRune(whiteSpace, r) {
			r = ' '
		}
		out = utf8.AppendRune(out, r)
	}
	return words.Fold(out[:0], string(append(out, line...)))
}
