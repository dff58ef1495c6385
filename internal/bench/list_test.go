//go:build unix

package main

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"skein/internal/corpus"
)

func needYardsticks(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("rg"); err != nil {
		t.Skip("the scan yardstick needs ripgrep")
	}
}

func TestCorpusListsAsItsTruthSays(t *testing.T) {
	b, err := newBench(t.Context(), options{corpus: corpus.Options{Seed: 7, Sessions: 400, Steps: 3}}, t.TempDir(), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	for _, cache := range []string{"no", "a warm"} {
		if _, err := b.user.listAll(); err != nil {
			t.Errorf("with %s cache: %v", cache, err)
		}
	}
	if err := b.checkUntouched(); err != nil {
		t.Error(err)
	}
}

// Only the answers are judged here, never the times.
func TestListRowsGetRightAnswers(t *testing.T) {
	needYardsticks(t)
	var table strings.Builder
	err := run(t.Context(), strings.Fields("-sessions 50 -steps 2 -runs 2 -big-session 1 -only list|show|resume|meanwhile"), &table, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range append(listRows(), writerRows()...) {
		if !strings.Contains(table.String(), "| "+r.name+" | ") {
			t.Errorf("no row for %s in\n%s", r.name, &table)
		}
	}
}
