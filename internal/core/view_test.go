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
