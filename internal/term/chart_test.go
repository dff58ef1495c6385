package term

import (
	"strings"
	"testing"
	"time"
)

func TestCalendar(t *testing.T) {
	values := map[string]float64{"2025-02-24": 1, "2025-03-02": 2, "2025-03-04": 1e9, "2025-03-10": 3, "2024-01-01": 5}
	first, last := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2025, 3, 11, 23, 0, 0, 0, time.UTC)
	want := `      Mar
Mon ░░· ▓▓
    · ██· 
Wed · · 
    · · 
Fri · · 
    · · 
Sun ▒▒· 
    less · ░░▒▒▓▓██ more  tokens, 2025-02-24 to 2025-03-11`
	if got := strings.Join(Calendar(values, first, last, "tokens", 10, false), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFigures(t *testing.T) {
	for _, c := range [][2]string{
		{Rounded(999), "999"}, {Rounded(12_400), "12.4k"}, {Rounded(999_600), "1.0M"}, {Rounded(119e6), "119M"},
		{Bytes(999), "999 B"}, {Bytes(999_990), "1.0 MB"},
		{Bar(0, 10, 4), ""}, {Bar(0.001, 10, 4), "╸"}, {Bar(6, 10, 4), "━━╸"}, {Bar(10, 10, 4), "━━━━"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
