// Package safetext makes text from transcripts harmless to a terminal.
package safetext

import (
	"encoding/binary"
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
	text = strings.ToValidUTF8(text, "\uFFFD")
	if strings.Contains(text, "\x1b") {
		// A line at a time, so that a sequence that never ends cannot swallow the rest.
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = ansi.Strip(line)
		}
		text = strings.Join(lines, "\n")
	}
	return strings.Map(func(r rune) rune {
		if Unsafe(r) {
			return -1
		}
		return r
	}, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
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
	for text = text[printable(text):]; text != ""; text = text[printable(text):] {
		r, size := utf8.DecodeRuneInString(text)
		if Unsafe(r) || r == utf8.RuneError {
			return false
		}
		text = text[size:]
	}
	return true
}

// printable counts the leading bytes from space to tilde, eight at a time.
func printable(text string) (n int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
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
