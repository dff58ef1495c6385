package safetext

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestUnsafeTextIsRemovedWhereverItFalls(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[2J": "", "\x1b]0;title\a": "", "\x00": "", "\x1f": "", "\x7f": "", "\u009b": "", "\u202e": "",
		"\xff": "\uFFFD", "\r\n": "\n", "\t": "\t", "é字": "é字", "! ~": "! ~",
	} {
		for offset := range 17 {
			before, after := strings.Repeat("a", offset), "123456789"
			if got := Block(before + text + after); got != before+want+after {
				t.Errorf("Block(%q) = %q", before+text+after, got)
			}
		}
	}
}

func TestLine(t *testing.T) {
	for text, want := range map[string]string{" a b ": "a b", "a  b": "a b", "a\n\tb": "a b", "a \x00 é\u00a0b": "a é b"} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLineEqualsItsFieldsJoined(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{" ", " ", "  ", "\n", "\t", "\u00a0", "\u2003", "\r", "\v", "\u0085", "\x00", "\x7f", "\xff", "\x1b[1m", "\x1b]0; a", "\u202e", "é", "a", "word", "longer than eight"}
	for range 20_000 {
		var text string
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		if got, want := Line(text), strings.Join(strings.Fields(Block(text)), " "); got != want {
			t.Fatalf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEveryByteIsJudgedAlikeAtEveryPlace(t *testing.T) {
	for c := range 256 {
		for at := range 17 {
			text := strings.Repeat("a", at) + string([]byte{byte(c)}) + strings.Repeat("a", 16-at)
			if want := c == '\t' || c == '\n' || ' ' <= c && c <= '~'; (Block(text) == text) != want {
				t.Errorf("Block(%q) = %q", text, Block(text))
			}
		}
	}
}
