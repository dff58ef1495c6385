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
	if printable(text) == len(text) && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(Block(text)), " ")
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
		if Unsafe(r) || r == utf8.RuneError && size == 1 {
			return false
		}
		text = text[size:]
	}
	return true
}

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

// printable counts the leading bytes from space to tilde, eight at a time.
func printable(text string) (n int) {
	for ; n+8 <= len(text); n += 8 {
		if x := binary.LittleEndian.Uint64([]byte(text[n : n+8])); ((x-' '*ones)|(x+ones)|x)&highs != 0 {
			break
		}
	}
	for n < len(text) && text[n]-' ' < 0x7f-' ' {
		n++
	}
	return n
}

// Unsafe recognises the characters that Block removes.
func Unsafe(r rune) bool { return r != '\n' && r != '\t' && unicode.IsControl(r) || reorders(r) }

// reorders recognises the bidirectional overrides, which can make text read as other text.
func reorders(r rune) bool { return r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 }
