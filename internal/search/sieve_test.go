package search

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skein/internal/words"
)

func TestSieve(t *testing.T) {
	for _, c := range []struct {
		phrase, line string
		passes       bool
	}{
		{"red fox", `{"text":"a Red fox"}`, true},
		{"red fox", `{"text":"red \n\tfox"}`, true},
		{"red fox", `{"arguments":"{\"cmd\":\"red\\nfox\"}"}`, true},
		{"red fox", `{"a":"red","b":"\n fox"}`, true},
		{"red fox", `{"arguments":"{\"a\":\"red\",\"b\":\"fox\"}"}`, true},
		{"red fox", `{"text":"<out>red</out><err>fox</err>"}`, true},
		{"red fox", `{"text":"red\u003c/out\u003e\u003cerr\u003efox"}`, true},
		{"red fox", `{"text":"r\u00e9d fox"}`, true},
		{"red fox", `{"text":"re\u0301d fox"}`, true},
		{"red fox", `{"text":"red\u00a0fox"}`, true},
		{"red fox", `{"text":"\u001b[31mred\u001b[0m fox"}`, true},
		{"red 12", `{"a":"red","b":12}`, true},
		{"12 fox", `{"a":12,"b":"fox"}`, true},
		{"ガイド", `{"text":"\u30ab\u3099イド"}`, true},
		{"red fox runs", `{"b":"runs","a":"a red fox"}`, true},
		{"red fox runs", `{"a":"red","b":"fox","c":"runs"}`, true},
		{"red a/b fox", `{"text":"red a\/b fox"}`, true},
		{"red red red", `{"text":"red red, red red\nred"}`, true},
		{"red fox", `{"text":"red\u000bfox"}`, true},
		{"red 🦊", `{"text":"red \ud83e\udd8a"}`, true},
		{"red fox", `{"arguments":"{\"cmd\":\"r\\u00e9d f\u00f3x\"}"}`, true},
		{`\u00e9 é`, `{"text":"\\u00e9 \u00e9"}`, true},
		{"red fox", `{"text":"red, '\\u2028' \u00e9 \ud83e\udd8a fox"}`, false},
		{"red red red", `{"text":"a red red, a red red."}`, false},
		{"red fox runs", `{"text":"a red fox, a fox runs"}`, false},
		{"red fox", `{"text":"RÉD FOX"}`, true},
		{"a red fox", `{"text":"A\tred  FOX"}`, true},
		{"red fox", `{"text":"red\u003C/out\u003E\u003Cerr\u003Efox"}`, true},
		{`\n red fox`, `{"text":"%s\\n red fox"}`, true},
		{"red.md fox", `{"changes":{"/red.md": {"content":"fox"}}}`, true},
		{"red fox", `{"red":"fox"}`, false},
		{"red fox", `{"text":"a fox that is red"}`, false},
		{"red fox", `{"text":"red, fox \u2014 \u0000"}`, false},
	} {
		s := textTerm(c.phrase).sieve
		for offset := range 20 {
			line := strings.Repeat(" ", offset) + c.line + strings.Repeat(" ", offset*offset%23)
			if got := s.suspects([]byte(line)) && s.passes(words.Fold(nil, line)); got != c.passes {
				t.Fatalf("%q in %q: passes is %v", c.phrase, line, got)
			}
		}
	}
}

func TestEveryStretchOfAStoredTextPassesItsSieve(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{" ", " ", " ", "\n", "\t", `\`, `\`, `"`, `":`, "<", "n", "t", "u", "u00e9", "7", "red", "Fox", "É", "\u2028", "→", "字"}
	for range 20_000 {
		var text []rune
		for range 14 {
			text = append(text, []rune(pieces[random.IntN(len(pieces))])...)
		}
		line, _ := json.Marshal(string(text))
		if random.IntN(3) == 0 {
			line, _ = json.Marshal(string(line))
		}
		ends := []int{random.IntN(len(text)), random.IntN(len(text))}
		term := textTerm(string(text[slices.Min(ends):slices.Max(ends)]))
		if term != nil && (!term.sieve.suspects(line) || !term.sieve.passes(words.Fold(nil, string(line)))) {
			t.Fatalf("%q is ruled out of %s", term.typed, line)
		}
	}
}
