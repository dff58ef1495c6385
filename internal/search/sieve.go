package search

import (
	"bytes"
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
	fragments []words.Needle // stretches of the term that JSON stores as they are
	pairs     []pair
	letters   string // those of the fragments, and white space
	ascii     bool
}

// pair is two fragments with white space between them.
type pair struct{ first, second words.Needle }

// mayBeRewritten recognises what JSON may escape, and what a decoder may add.
func mayBeRewritten(r rune) bool {
	return strings.ContainsRune(`"\/<>&:@`, r) || r < ' ' || r == '\uFFFD'
}

func newSieve(segments []string) (s sieve) {
	previous := ""
	s.letters = " \t\r\n"
	for _, segment := range segments {
		fragments := strings.FieldsFunc(segment, mayBeRewritten)
		for _, fragment := range fragments {
			s.fragments = append(s.fragments, words.NewNeedle(fragment))
			s.letters += fragment
		}
		if previous != "" && len(fragments) > 0 && strings.HasPrefix(segment, fragments[0]) {
			s.pairs = append(s.pairs, pair{words.NewNeedle(previous), words.NewNeedle(fragments[0])})
		}
		if previous = ""; len(fragments) > 0 && strings.HasSuffix(segment, fragments[len(fragments)-1]) {
			previous = fragments[len(fragments)-1]
		}
	}
	s.ascii = utf8.RuneCountInString(s.letters) == len(s.letters)
	return s
}

// passes takes a line in folded form.
func (s *sieve) passes(line []byte) bool { return s.mayBePlainIn(line) || s.mayBeEscapedIn(line) }

func (s *sieve) mayBePlainIn(line []byte) bool {
	for i := range s.pairs {
		if !s.pairs[i].mayBeIn(line) {
			return false
		}
	}
	for i := range s.fragments {
		if s.fragments[i].Index(line, 0) < 0 {
			return false
		}
	}
	return true
}

func (p *pair) mayBeIn(line []byte) bool {
	mayEndField := false
	for at := p.first.Index(line, 0); at >= 0; at = p.first.Index(line, at+1) {
		after := line[at+len(p.first.Text):]
		rest := skipSpace(after)
		if len(rest) < len(after) && bytes.HasPrefix(rest, p.second.Text) {
			return true
		}
		// At a quote or a tag, the text may go on in another field; a number ends without one.
		mayEndField = mayEndField || len(rest) == 0 || rest[0] == '"' || rest[0] == '\\' || rest[0] == '<' ||
			line[at+len(p.first.Text)-1] <= '9' && len(rest) == len(after)
	}
	return mayEndField && mayStartField(line, &p.second)
}

// mayStartField reports whether a fragment comes anywhere after a quote or a tag, or could be a number.
func mayStartField(line []byte, fragment *words.Needle) bool {
	if fragment.Text[0] <= '9' {
		return true
	}
	for at := fragment.Index(line, 0); at >= 0; at = fragment.Index(line, at+1) {
		before := trimSpace(line[:at])
		if len(before) == 0 || before[len(before)-1] == '"' || before[len(before)-1] == '>' || bytes.HasSuffix(before, []byte(`\u003e`)) {
			return true
		}
	}
	return false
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

func isEscapedSpace(letter byte) bool { return letter == 'n' || letter == 't' || letter == 'r' }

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

// mayBeEscapedIn reports whether a line has an escape that may stand for part of the term, or for nothing.
func (s *sieve) mayBeEscapedIn(line []byte) bool {
	escape := unicodeEscape()
	for at := escape.Index(line, 0); at >= 0; at = escape.Index(line, at+1) {
		code, err := strconv.ParseUint(string(line[at+2:min(at+6, len(line))]), 16, 16)
		if err != nil {
			continue
		}
		r := rune(code)
		folded := words.Fold(nil, string(r))
		if r == 0x1b || r >= utf8.RuneSelf && !s.ascii || utf16.IsSurrogate(r) || len(folded) == 0 || bytes.ContainsAny(folded, s.letters) {
			return true
		}
	}
	return false
}
