package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReleaseHasPagesAndCompletions(t *testing.T) {
	dir := t.TempDir()
	if err := write(dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"man/skein.1":             `\fBskein-search\fP(1)`,
		"man/skein-search.1":      "\\fB-n\\fP, \\fB--limit\\fP \\fIN\\fP\nshow at most N sessions; 0 is all (default 20)",
		"man/skein-group-start.1": `\fB--test\fP \fICOMMAND\fP`,
		"completions/skein.bash":  "__start_skein",
		"completions/_skein":      "#compdef skein",
		"completions/skein.fish":  "complete -c skein",
	} {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v\n%s", name, want, err, text)
		}
	}
}
