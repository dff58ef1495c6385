package redact

import "strings"

// window bounds how far a rule reads before it decides. Only a rule that has accepted reads on.
const window = 128

// A class is a set of bytes.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	dash
	dot
	slash // and plus: what standard base64 adds to letters and digits
	equals
	blank
	other

	letter     = lower | upper
	identifier = letter | digit | underscore
	base64URL  = identifier | dash
	base64Std  = letter | digit | slash | equals
)

func classOf(c byte) class {
	switch {
	case c-'a' < 26:
		return lower
	case c-'A' < 26:
		return upper
	case c-'0' < 10:
		return digit
	}
	switch c {
	case '_':
		return underscore
	case '-':
		return dash
	case '.':
		return dot
	case '/', '+':
		return slash
	case '=':
		return equals
	case ' ', '\t':
		return blank
	}
	return other
}

// byteAt is text[i], or 0 outside the text.
func byteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func (c class) at(text string, i int) bool { return classOf(byteAt(text, i))&c != 0 }

// skip returns the end of the run of c that starts at i.
func (c class) skip(text string, i int) int {
	for i < len(text) && c.at(text, i) {
		i++
	}
	return i
}

// peek is skip within one window.
func (c class) peek(text string, i int) int { return c.skip(upTo(text, i+window), i) }

// back returns the start of the run of c that ends at i, going no lower than floor.
func (c class) back(text string, i, floor int) int {
	for i > max(floor, 0) && c.at(text, i-1) {
		i--
	}
	return i
}

func upTo(text string, end int) string { return text[:min(end, len(text))] }

func classesIn(s string) (all class) {
	for i := range len(s) {
		all |= classOf(s[i])
	}
	return all
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// escapedSpace reports whether \n, \r or \t, as JSON writes them, is at i.
func escapedSpace(text string, i int) bool {
	return byteAt(text, i) == '\\' && oneOf(byteAt(text, i+1), "nrt")
}

// startsWord reports whether no word runs into position i. The last byte of \n, \u003d, %3D or a colour code
// looks like part of a word and is not.
func startsWord(text string, i int) bool {
	return !(letter|digit).at(text, i-1) || escapedSpace(text, i-2) || byteAt(text, i-3) == '%' ||
		byteAt(text, i-6) == '\\' && text[i-5] == 'u' ||
		text[i-1] == 'm' && oneOf(byteAt(text, digit.back(text, i-1, i-4)-1), "[;")
}

// looksRandom tells generated text from words: it keeps changing between lower case, capitals and digits.
func looksRandom(s string) bool {
	changes := classChanges(s)
	if classesIn(s)&digit == 0 {
		return changes >= 4 && changes*5 >= len(s)
	}
	return changes >= 3 && changes*10 >= len(s)
}

// classChanges leaves out the change from a capital to lower case, which every capitalised word has.
func classChanges(s string) (changes int) {
	for i := 1; i < len(s); i++ {
		a, b := classOf(s[i-1]), classOf(s[i])
		if a != b && (a|b)&^(letter|digit) == 0 && (a != upper || b != lower) {
			changes++
		}
	}
	return changes
}

// quoteAt returns the length of the quote at i with the backslashes that escape it, or 0.
func quoteAt(text string, i int) int {
	n := 0
	for n < 7 && byteAt(text, i+n) == '\\' {
		n++
	}
	if isQuote(byteAt(text, i+n)) {
		return n + 1
	}
	return 0
}
