// Package safetext makes text from transcripts harmless to a terminal.
package safetext

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Block removes escape sequences whole, then every other control but line ends and tabs.
func Block(text string) string {
	if isPlain(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	// A line at a time, so that a sequence that never ends cannot swallow the rest.
	for line := range strings.Lines(text) {
		if isPlain(line) {
			out.WriteString(line)
			continue
		}
		line, ended := strings.CutSuffix(strings.ToValidUTF8(line, "\uFFFD"), "\n")
		if strings.Contains(line, "\x1b") {
			line = ansi.Strip(line)
		}
		if ended {
			line = strings.TrimSuffix(line, "\r") + "\n"
		}
		out.WriteString(strings.Map(safeRune, line))
	}
	return out.String()
}

func safeRune(r rune) rune {
	if r == '\r' {
		return '\n'
	} else if Unsafe(r) {
		return -1
	}
	return r
}

// Line is Block on one line, with each run of white space as one space.
func Line(text string) string {
	text = strings.TrimSpace(text)
	var out strings.Builder
	for rest := text; ; {
		// What needs no change is copied whole, since a listing does this for thousands of prompts.
		gap, safe := nextGap(rest)
		if !safe {
			return Line(Block(text))
		} else if gap == len(text) {
			return text
		}
		out.Grow(len(rest))
		if out.WriteString(rest[:gap]); gap == len(rest) {
			return out.String()
		}
		out.WriteByte(' ')
		rest = strings.TrimLeftFunc(rest[gap:], unicode.IsSpace)
	}
}

// nextGap returns where the first white space starts that is not a lone space, or the length of the text.
// It gives up at anything that Block would change.
func nextGap(text string) (at int, safe bool) {
	for at = singleSpaced(text); at < len(text); at += singleSpaced(text[at:]) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if changes(r, size) {
			return at, false
		}
		if unicode.IsSpace(r) {
			if next, _ := utf8.DecodeRuneInString(text[at+size:]); r != ' ' || unicode.IsSpace(next) {
				break
			}
		}
		at += size
	}
	return at, true
}

// Start is Line for no more than the first bytes of a text, with an ellipsis for the rest.
func Start(text string, bytes int) string {
	if text = strings.TrimSpace(text); len(text) > bytes {
		text = strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return Line(text)
}

func isPlain(text string) bool {
	for text = text[asciiText(text):]; text != ""; text = text[asciiText(text):] {
		r, size := utf8.DecodeRuneInString(text)
		if changes(r, size) {
			return false
		}
		text = text[size:]
	}
	return true
}

// changes reports whether Block changes a character that was decoded from so many bytes.
func changes(r rune, size int) bool { return Unsafe(r) || r == utf8.RuneError && size == 1 }

const ones, highs = 0x0101010101010101, 0x8080808080808080

// asciiText counts the leading bytes that are printable, tabs or line ends, to the last whole eight.
func asciiText(text string) (n int) {
	for ; n+8 <= len(text); n += 8 {
		x := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		low := x &^ highs // so that no sum carries into the next byte
		from := func(c uint64) uint64 { return low + (0x80-c)*ones }
		if bad := (x | from(0x7f) | ^(from(' ') | from('\t')&^from('\n'+1))) & highs; bad != 0 {
			return n + bits.TrailingZeros64(bad)/8
		}
	}
	return n
}

// singleSpaced counts leading bytes that are printable, and not a space before more white space. It may stop early.
func singleSpaced(text string) (n int) {
	for ; n+9 <= len(text); n += 8 {
		x, next := binary.LittleEndian.Uint64([]byte(text[n:n+8])), binary.LittleEndian.Uint64([]byte(text[n+1:n+9]))
		outside := func(x, least uint64) uint64 { return x | ^(x&^highs + (0x80-least)*ones) } // of ASCII from least up
		if bad := (outside(x, ' ') | (x&^highs + ones) | outside(x, '!')&outside(next, '!')) & highs; bad != 0 {
			return n + bits.TrailingZeros64(bad)/8
		}
	}
	for n < len(text) && text[n]-'!' < 0x7f-'!' {
		n++
	}
	return n
}

// Unsafe recognises the characters that Block removes.
func Unsafe(r rune) bool { return r != '\n' && r != '\t' && unicode.IsControl(r) || reorders(r) }

// reorders recognises the bidirectional overrides, which can make text read as other text.
func reorders(r rune) bool { return r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 }
