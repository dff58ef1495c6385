//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"skein/internal/corpus"
	"skein/internal/harness/harnesstest"
	"skein/internal/lab"
)

// history is a generated HOME, and what skein has promised to have stored there.
type history struct {
	*lab.Lab
	t       *testing.T
	home    harnesstest.Home
	truth   *corpus.Truth
	growing *corpus.Growing
	before  map[string]string

	mu           sync.Mutex
	notes, forks []string
}

func newHistory(t *testing.T, l *lab.Lab, dir string) *history {
	h := &history{Lab: l, t: t, home: harnesstest.Home{TB: t, Dir: dir}}
	var err error
	h.truth, err = corpus.Generate(dir, corpus.Options{Sessions: 28, Steps: 3})
	h.home.Check(err)
	h.before = h.home.Snapshot(".")
	h.growing, err = corpus.NewGrowing(filepath.Join(dir, ".claude"), 1, 100<<10)
	h.home.Check(err)
	l.Env = map[string]string{"HOME": dir, "PATH": l.Env["PATH"]}
	return h
}

// work returns the i-th of sixteen commands that are run at once.
func (h *history) work(round, i int) []string {
	id := h.truth.Sessions[0].ID
	switch {
	case i < 5:
		return []string{"note", "add", id, fmt.Sprintf("note %d of round %d.", i, round)}
	case i < 7:
		return []string{"fork", h.truth.Sessions[round%2].ID, "--dir", h.Repo, "--permissions", "all", "--json"}
	case i == 7:
		return []string{"carry", id, "--to", "pi", "--dir", h.Repo, "--permissions", "all", "--no-model", "--json"}
	case i < 10:
		return []string{"list"}
	}
	return []string{"search", "return"}
}

// round grows a session, runs the commands, and checks the next answers.
func (h *history) round(number int, run func(args ...string) lab.Result) {
	word, err := h.growing.AddTurn("")
	h.home.Check(err)
	h.crowd(number, run)
	h.wantFound(word, h.growing.ID)
}

func (h *history) crowd(round int, run func(args ...string) lab.Result) {
	var all sync.WaitGroup
	for i := range 16 {
		all.Go(func() {
			args := h.work(round, i)
			result := run(args...)
			h.mu.Lock()
			defer h.mu.Unlock()
			var made struct{ ID string }
			if result.Status == 0 && args[0] == "note" {
				h.notes = append(h.notes, args[3])
			} else if result.Status == 0 && !strings.Contains(result.Stderr, "not recorded") && json.Unmarshal([]byte(result.Stdout), &made) == nil {
				h.forks = append(h.forks, made.ID)
			}
		})
	}
	all.Wait()
}

func (h *history) wantFound(word, id string) {
	h.t.Helper()
	var hits []struct{ ID string }
	if h.SkeinJSON(&hits, "search", word, "-n", "0"); !slices.Contains(hits, struct{ ID string }{id}) {
		h.t.Fatalf("%q finds %v, want %s", word, hits, id)
	}
}

func (h *history) wantNothingLost() {
	h.t.Helper()
	notes, tree := h.Output(h.Home, "skein", "note", "list", h.truth.Sessions[0].ID), h.Output(h.Home, "skein", "tree", "--json")
	for _, note := range h.notes {
		if strings.Count(notes, note) != 1 {
			h.t.Errorf("%q was acknowledged, and is there %d times", note, strings.Count(notes, note))
		}
	}
	for _, id := range h.forks {
		if !strings.Contains(tree, id) {
			h.t.Errorf("the fork %s was acknowledged, and is in no family", id)
		}
	}
	after := h.home.Snapshot(".")
	for name, was := range h.before {
		if after[name] != was {
			h.t.Errorf("%s changed", name)
		}
	}
	if doctor := h.Skein("doctor"); doctor.Status != 0 || strings.Contains(doctor.Stdout, "JSON") || strings.Contains(doctor.Stdout, "damaged") {
		h.t.Errorf("doctor: %v", doctor)
	}
	for _, needle := range h.truth.Needles[:8] {
		h.wantFound(needle.Word, needle.ID)
	}
}

func TestKillsLoseNothing(t *testing.T) {
	l := lab.New(t)
	h := newHistory(t, l, l.Mkdir("generated"))
	start := time.Now()
	h.round(0, func(args ...string) lab.Result {
		result := l.Skein(args...)
		if result.Status != 0 {
			t.Errorf("%q among 16 at once: %v", args, result)
		}
		return result
	})
	// The moments of the kills span the time that the commands take on this machine.
	span, whole := time.Since(start), len(h.notes)
	for round := 1; round <= lab.Rounds(); round++ {
		if round%4 == 0 {
			h.home.Check(os.RemoveAll(h.home.Path(".cache")))
		}
		h.round(round, func(args ...string) lab.Result {
			result := l.KillWithin(span>>(round%3), args...)
			if result.Status > 0 {
				t.Errorf("%q in round %d: %v", args, round, result)
			}
			return result
		})
	}
	h.wantNothingLost()
	t.Logf("%d of %d notes and %d forks were acknowledged before the kill", len(h.notes)-whole, whole*lab.Rounds(), len(h.forks))
	if len(h.notes) == whole*(lab.Rounds()+1) {
		t.Error("no kill came in time")
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	l := lab.New(t)
	disk := l.SmallDisk()
	h := newHistory(t, l, filepath.Join(disk, "home"))
	h.round(0, l.Skein)
	refused := 0
	for round, room := range []int64{0, 4 << 10, 24 << 10, 100 << 10, 0} {
		word, err := h.growing.AddTurn("")
		h.home.Check(err)
		if round%2 == 1 {
			h.home.Check(os.RemoveAll(h.home.Path(".cache")))
		}
		filler := filepath.Join(disk, "filler")
		if os.WriteFile(filler, make([]byte, 32<<20), 0o600) == nil {
			t.Fatal("the disk did not fill")
		}
		info, err := os.Stat(filler)
		h.home.Check(err)
		h.home.Check(os.Truncate(filler, info.Size()-room))
		h.crowd(round+1, func(args ...string) lab.Result {
			result := l.Skein(args...)
			reads := slices.Contains([]string{"list", "search"}, args[0])
			explained := strings.Contains(result.Stderr, "no space") || strings.Contains(result.Stderr, "disk is full")
			if reads && (result.Status != 0 || result.Stdout == "" || strings.Contains(result.Stderr, "warning")) || result.Status != 0 && !explained {
				t.Errorf("%q with %d bytes free: %v", args, room, lab.Result{Stderr: result.Stderr, Status: result.Status})
			}
			return result
		})
		h.wantFound(word, h.growing.ID)
		refused = 5*(round+2) - len(h.notes)
		h.home.Check(os.Remove(filler))
	}
	if h.wantNothingLost(); refused == 0 {
		t.Error("no write was refused")
	}
}
