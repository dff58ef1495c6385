package main

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"skein/internal/corpus"
)

func TestMain(m *testing.M) {
	launchIfAsked()
	os.Exit(m.Run())
}

func TestLaunchIsolatesTheCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs env and false")
	}
	ballast := []byte(strings.Repeat("x", 300*megabyte))
	b := &bench{ctx: t.Context(), scratch: t.TempDir()}
	p, err := b.launch(nil, "env")
	if err != nil || len(p.stdout) > 0 || p.time <= 0 {
		t.Errorf("env printed %d bytes in %v (%v), want nothing", len(p.stdout), p.time, err)
	}
	if p.memory <= 0 || p.memory > 150*megabyte {
		t.Errorf("peak memory of env is %s beside a parent of 300 MB", megabytes(p.memory))
	}
	runtime.KeepAlive(ballast)
	if _, err := b.launch(nil, "false"); !errors.Is(err, errNoMatch) {
		t.Errorf("false gave %v", err)
	}
}

func TestTargetCoversTimeAndMemory(t *testing.T) {
	limit := target{times: 1.2, yardstick: walk, memory: warmMemory}
	for _, c := range []struct {
		time   time.Duration
		memory int64
		met    bool
	}{{119, warmMemory, true}, {121, warmMemory, false}, {119, warmMemory + 1, false}} {
		if got := limit.judge(c.time, 100, c.memory).met; got != c.met {
			t.Errorf("%+v: met is %v", c, got)
		}
	}
}

func TestWrongAnswersAreCaught(t *testing.T) {
	right := reported{ID: "3f9a1c20-a", CWD: "/a", Prompts: 2}
	truth := []corpus.Session{right.session()}
	if err := errors.Join(checkListing([]reported{right}, truth), checkRows([]byte("3f9a1c20\t/a\n"), []reported{right})); err != nil {
		t.Error(err)
	}
	for name, err := range map[string]error{
		"missing":     checkListing(nil, truth),
		"twice":       checkListing([]reported{right, right}, truth),
		"wrong count": checkListing([]reported{{ID: right.ID, CWD: right.CWD}}, truth),
		"other row":   checkRows([]byte("00000000\t/a\n"), []reported{right}),
		"no rows":     checkRows(nil, []reported{right}),
	} {
		if err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
