package index

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func filterOf(text string) pairFilter {
	b := newBuilder(0)
	b.add(Doc{Class: Prompt}, []byte(text+strings.Repeat("\n", 1<<12))) // the padding leaves no room for chance
	return b.docs[0].pairs
}

func TestPairsTellNeighboursApart(t *testing.T) {
	filter := filterOf("return err\n}\n\nfunc open: the size of a file, the kind of type, a point of view")
	for phrase, want := range map[string]bool{
		"err } func": true, "rn er": true, "kind of type": true, "ze of a fi": true, "e of a": true,
		"err func": false, "open the": false, "point of type": false,
	} {
		if got := filter.mayHold(Pairs([]byte(phrase))); got != want {
			t.Errorf("%q: mayHold is %v", phrase, got)
		}
	}
}

func TestEveryStretchOfATextPassesItsFilter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{" ", " ", " ", "\n\t", strings.Repeat(" ", 7), strings.Repeat(" ", 16), ",", "(", "—", "a", "of", "the", "return", "é", "字", "7"}
	for range 300 {
		var text []rune
		for range 60 {
			text = append(text, []rune(pieces[random.IntN(len(pieces))])...)
		}
		filter := filterOf(string(text))
		for range 100 {
			ends := []int{random.IntN(len(text)), random.IntN(len(text))}
			phrase := strings.Join(strings.Fields(string(text[slices.Min(ends):slices.Max(ends)])), " ")
			if !filter.mayHold(Pairs([]byte(phrase))) {
				t.Fatalf("%q is ruled out of %q", phrase, string(text))
			}
		}
	}
}
