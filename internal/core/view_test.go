package core

import (
	"strings"
	"testing"

	"skein/internal/redact"
)

func TestStartNeverShowsHalfASecret(t *testing.T) {
	const cells = 80
	key := "ghp_" + strings.Repeat("aB3", 12)
	for inside := 1; inside < len(key); inside++ {
		text := strings.Repeat("\a", 8*cells+redact.Reach-inside) + key + " ok\n"
		if got := (View{}).Start(text, cells); got != "[REDACTED:github-token] ok" {
			t.Fatalf("with %d bytes of the key before the cut, Start = %q", inside, got)
		}
	}
}

func TestDocumentMasksAValueThatItsNeighbourNames(t *testing.T) {
	for document, want := range map[string]string{
		`{"argv":["login","--password","hunter","--host","db"]}`:                     `{"argv":["login","--password","[REDACTED:password]","--host","db"]}`,
		`[{"value":"hunter","name":"DB_PASSWORD"},{"name":"PORT","value":"eighty"}]`: `[{"value":"[REDACTED:password]","name":"DB_PASSWORD"},{"name":"PORT","value":"eighty"}]`,
	} {
		if got := string(View{}.Document(document)); got != want {
			t.Errorf("Document(%s) = %s", document, got)
		}
	}
}
