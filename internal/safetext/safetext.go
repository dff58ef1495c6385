// Package safetext makes text from transcripts harmless to a terminal.
package safetext

import (
	"strings"
	"unicode"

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
		if r != '\n' && r != '\t' && unicode.IsControl(r) || reorders(r) {
			return -1
		}
		return r
	}, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}

// Line is Block on one line, with each run of white space as one space.
func Line(text string) string {
	text = Block(text)
	if isPlain(text) && !strings.ContainsAny(text, "\n\t") && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(text), " ")
}

func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c-' ' >= 0x7f-' ' && c != '\n' && c != '\t' {
			return false
		}
	}
	return true
}

// reorders recognises the bidirectional overrides, which can make text read as other text.
func reorders(r rune) bool { return r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 }
