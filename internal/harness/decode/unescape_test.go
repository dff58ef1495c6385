package decode

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTextAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	common := []string{`\n`, `\t`, `\r`, `\"`, `\\`, `\\\\`, `\/`, "n", "é", "word ", strings.Repeat("x", 61)}
	rare := []string{`\u00e9`, `\b`, `\ud83e\udd8a`, `\ud83e `, `\\ud800`, "\xff"}
	var d Decoder
	for range 3000 {
		var stored strings.Builder
		for range random.IntN(300) {
			if random.IntN(400) == 0 {
				stored.WriteString(rare[random.IntN(len(rare))] + " ")
			}
			stored.WriteString(common[random.IntN(len(common))])
		}
		record := []byte(`["` + stored.String() + `","` + stored.String() + `"]`)
		var want []string
		if err := json.Unmarshal(record, &want); err != nil {
			t.Fatal(err)
		}
		v, err := d.Parse(record)
		if err != nil {
			t.Fatal(err)
		}
		Str(v, "1") // the parser unescapes it in place
		if first, second := d.Text(v, "0"), d.Text(v, "1"); first != want[0] || second != want[1] {
			t.Fatalf("%s reads as\n%q and\n%q, want\n%q", stored.String(), first, second, want[0])
		}
	}
}
