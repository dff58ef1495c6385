package words

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func cut(text string) (found []string) {
	folded := Fold(nil, text)
	for _, span := range Split(nil, folded) {
		found = append(found, string(folded[span.Start:span.End]))
	}
	return found
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"handleWebhookRetry @[Z]`{": "handlewebhookretry @[z]`{",
		"Crème BRÛLÉE":              "creme brulee",
		"cre\u0300me":               "creme",
		"Straße ØRE Łódź İstanbul":  "strasse ore lodz istanbul",
		"ΟΔΟΣ οδός":                 "οδοσ οδοσ",
		"ＡＢＣ１ ﬁle":                  "abc1 file",
		"it’s":                      "it's",
		"ガイド 한국어":                   "ガイド 한국어",
	} {
		if got := string(Fold(nil, text)); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}

// macOS stores file names decomposed, and old systems write narrow kana.
func TestFoldJoinsEquivalentSpellings(t *testing.T) {
	for _, same := range [][2]string{{"ガイド", "カ\u3099イト\u3099"}, {"ガイド", "ｶﾞｲﾄﾞ"}, {"パン", "ハ\u309aン"}, {"한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"}} {
		if a, b := Fold(nil, same[0]), Fold(nil, same[1]); !bytes.Equal(a, b) {
			t.Errorf("%q folds to %q, and %q to %q", same[0], a, same[1], b)
		}
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"foo.bar(baz_qux) E-1042": "foo bar baz qux e 1042",
		"eightchr ninechars":      "eightchr ninechars",
		"修复bug了":                  "修 复 bug 了",
		"naïve—привет…мир":        "naive привет мир",
		"ok🎉done":                 "ok 🎉 done",
		"  ...  ":                 "",
	} {
		if got := strings.Join(cut(text), " "); got != want {
			t.Errorf("the words of %q are %q, want %q", text, got, want)
		}
	}
}

func randomText(random *rand.Rand) string {
	pieces := []string{"a", "Zq", "7", " ", " ", ".", "é", "я", "字", "—", "\n", "abcdefgh", "_"}
	var text strings.Builder
	for range random.IntN(150) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestSplitEqualsALoopOverRunes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		text := randomText(random)
		var spaced strings.Builder
		for _, r := range string(Fold(nil, text)) {
			switch {
			case Joins(r):
				spaced.WriteRune(r)
			case r == '字':
				spaced.WriteString(" 字 ")
			default:
				spaced.WriteByte(' ')
			}
		}
		if got, want := cut(text), strings.Fields(spaced.String()); !slices.Equal(got, want) {
			t.Fatalf("the words of %q are %q, want %q", text, got, want)
		}
	}
}

func TestNeedleEqualsIndex(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 5000 {
		text, other := []byte(randomText(random)), randomText(random)+"a"
		sought, from := other[:min(len(other), 1+random.IntN(5))], random.IntN(len(text)+1)
		want := bytes.Index(text[from:], []byte(sought))
		if want >= 0 {
			want += from
		}
		if needle := NewNeedle(sought); needle.Index(text, from) != want {
			t.Fatalf("%q in %q from %d: got %d, want %d", sought, text, from, needle.Index(text, from), want)
		}
	}
}

func TestUnfoldFindsTheOriginal(t *testing.T) {
	for _, c := range [][3]string{
		{"Große Cre\u0300me Brûlée", "creme", "Cre\u0300me"},
		{"ＡＢ Straße x", "strasse", "Straße"},
		{"é カ\u3099イト\u3099 x", "ガイド", "カ\u3099イト\u3099"},
	} {
		sought := Fold(nil, c[1])
		start := bytes.Index(Fold(nil, c[0]), sought)
		if start < 0 {
			t.Fatalf("%q is not in %q", c[1], c[0])
		}
		edges := []int{start, start + len(sought)}
		if Unfold(c[0], edges); c[0][edges[0]:edges[1]] != c[2] || !utf8.ValidString(c[0][:edges[0]]) {
			t.Errorf("%q in %q is %q, want %q", c[1], c[0], c[0][edges[0]:edges[1]], c[2])
		}
	}
}
