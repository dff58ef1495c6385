package safetext

import "testing"

func TestBlockAndLine(t *testing.T) {
	for _, test := range []struct{ text, block, line string }{
		{"plain", "plain", "plain"},
		{" a\tb\r\nc\rd ", " a\tb\nc\nd ", "a b c d"},
		{"\x1b[1;31mred\x1b[0m", "red", "red"},
		{"\x1b]52;c;AAAA\aclip", "clip", "clip"},
		{"a\x1b]never ends\nb", "a\nb", "a b"},
		{"\x00\a\b\x7f\u009b\u202ex", "x", "x"},
		{"日本\x1b[0m語 \xff", "日本語 \uFFFD", "日本語 \uFFFD"},
	} {
		if block, line := Block(test.text), Line(test.text); block != test.block || line != test.line {
			t.Errorf("%q gives %q and %q, want %q and %q", test.text, block, line, test.block, test.line)
		}
	}
}
