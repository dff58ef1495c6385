package main

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	system "github.com/shirou/gopsutil/v4/process"

	"skein/internal/term"
)

const (
	betweenKeys = 60 * time.Millisecond // a fast typist, who waits for each key's results
	idleFor     = 10 * time.Second
)

func browserRows() []row {
	var typed *typing
	keystrokes := func(name string, limit time.Duration, pick func(*typing) []time.Duration) row {
		return row{name, func(b *bench) (_ result, err error) {
			if typed == nil {
				if typed, err = typeWords(b); err != nil {
					return result{}, err
				}
			}
			times := pick(typed)
			return result{
				value: milliseconds(p95(times)), ratio: fmt.Sprintf("median %s, of %d keys", milliseconds(median(times)), len(times)),
				target: milliseconds(limit) + ", " + megabytes(warmMemory), memory: megabytes(typed.memory), met: p95(times) <= limit && typed.memory <= warmMemory,
			}, nil
		}}
	}
	return []row{
		timed("browser: first frame with sessions", target{times: 2, yardstick: walk, memory: warmMemory}, firstFrame),
		keystrokes("browser: keystroke to echo, p95", 16*time.Millisecond, func(t *typing) []time.Duration { return t.echoes }),
		keystrokes("browser: keystroke to results, p95", 40*time.Millisecond, func(t *typing) []time.Duration { return t.results }),
		{"browser: CPU when idle", idleCPU},
	}
}

// browse opens the browser, on a warm cache if asked, and waits until it lists the sessions.
func (b *bench) browse(warm bool) (*terminal, error) {
	if warm {
		if _, err := b.user.find(b.needle(0).Word, b.needle(0).ID); err != nil {
			return nil, err
		}
	}
	t, err := b.user.openBrowser()
	if err != nil {
		return nil, err
	}
	if _, err = t.until("the sessions", func() bool { return t.shows(b.tally())() && t.shows("▌")() }); err != nil {
		t.close()
	}
	return t, err
}

func (b *bench) tally() string { return term.Plural(len(b.truth.Sessions), "session") }

func firstFrame(b *bench, run int) (process, error) {
	t, err := b.browse(run == 0)
	if err != nil {
		return process{}, err
	}
	defer t.close()
	return process{time: t.drawn.Sub(t.started), memory: t.peakMemory()}, nil
}

type typing struct {
	echoes, results []time.Duration
	memory          int64
}

// typeWords types common and planted words from their first letter. A key's results are there once the list marks all that was typed.
func typeWords(b *bench) (*typing, error) {
	words := []string{commonWord, "error", "context", "string"}
	for run := 0; run < len(b.truth.Needles) && len(words) < 4+b.runs; run++ {
		if word := strings.ToLower(b.needle(run).Word); !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
			words = append(words, word)
		}
	}
	t, err := b.browse(true)
	if err != nil {
		return nil, err
	}
	defer t.close()
	var measured typing
	for _, word := range words {
		for i := range word {
			time.Sleep(betweenKeys)
			pressed := time.Now()
			fmt.Fprint(t.pty, word[i:i+1])
			echoed, err := t.until("the query "+word[:i+1], t.shows("❯ "+word[:i+1]+" "))
			if err != nil {
				return nil, err
			}
			found, err := t.until("the results of "+word[:i+1], func() bool { return t.highlights(word[:i+1]) })
			if err != nil {
				return nil, err
			}
			measured.echoes, measured.results = append(measured.echoes, echoed.Sub(pressed)), append(measured.results, found.Sub(pressed))
		}
		fmt.Fprint(t.pty, "\x15") // Ctrl-U
		if _, err := t.until("all sessions again", func() bool { return t.shows(b.tally())() && t.shows("❯ Search")() }); err != nil {
			return nil, err
		}
	}
	measured.memory = t.peakMemory()
	return &measured, nil
}

func idleCPU(b *bench) (result, error) {
	t, err := b.browse(true)
	if err != nil {
		return result{}, err
	}
	defer t.close()
	var used [2]float64
	for i, wait := range []time.Duration{3 * time.Second, idleFor} { // the first lets it check the index
		time.Sleep(wait)
		times, err := (&system.Process{Pid: int32(t.cmd.Process.Pid)}).Times()
		if err != nil {
			return result{}, err
		}
		used[i] = times.User + times.System
	}
	share := 100 * (used[1] - used[0]) / idleFor.Seconds()
	return result{
		value: fmt.Sprintf("%.0f ms in %s", 1000*(used[1]-used[0]), idleFor), ratio: fmt.Sprintf("%.1f%% of a core", share),
		target: "0.2%", memory: megabytes(t.peakMemory()), met: share <= 0.2,
	}, nil
}
