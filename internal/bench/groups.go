package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"skein/internal/config"
	"skein/internal/safefile"
	"skein/internal/store"
)

const (
	boardTasks    = 1_000
	historyEvents = 100_000
	bigGroup      = "biggrp"
)

// groupRows are a long-lived orchestration's: how fast it prints, and that it slows nothing else.
func groupRows() []row {
	var veteran *user
	ready := func(b *bench) (_ *user, err error) {
		if veteran == nil {
			veteran, err = b.newVeteran()
		}
		return veteran, err
	}
	prints := func(name, command string, lines int) row {
		const limit = 50 * time.Millisecond
		return row{name, func(b *bench) (result, error) {
			u, err := ready(b)
			if err != nil {
				return result{}, err
			}
			var times []time.Duration
			var peak int64
			for range b.runs + 1 {
				p, err := u.run("group", command, bigGroup)
				if got := bytes.Count(p.stdout, []byte("\n")); err != nil || got != lines {
					return result{}, cmp.Or(err, fmt.Errorf("%d lines of %d were printed", got, lines))
				}
				times, peak = append(times, p.time), max(peak, p.memory)
			}
			took := median(times[1:])
			return result{value: milliseconds(took), target: "50 ms", memory: megabytes(peak), met: took <= limit}, nil
		}}
	}
	beside := func(name string, times float64, args func(b *bench, run int) []string) row {
		return timed(name, target{times: times, yardstick: walk, memory: warmMemory}, func(b *bench, run int) (process, error) {
			u, err := ready(b)
			if err != nil {
				return process{}, err
			}
			return u.run(args(b, run)...)
		})
	}
	return []row{
		prints("`group board` of 1,000 tasks with 3,000 notes", "board", boardTasks),
		prints("`group log` of 100,000 events, all into a pipe", "log", historyEvents),
		beside("`list -n 20 --mine`, with that group on record", 1.2, func(*bench, int) []string { return []string{"list", "-n", "20", "--mine"} }),
		beside("`note add`, with that group on record", 2, func(b *bench, run int) []string { return []string{"note", "add", b.session(run).ID, "a note"} }),
	}
}

// newVeteran returns a user with a warm cache and one big group.
func (b *bench) newVeteran() (*user, error) {
	u, err := b.newUser("veteran")
	if err != nil {
		return nil, err
	}
	data, now := filepath.Join(b.scratch, "veteran", "data", "skein"), time.Now()
	var history []byte
	for i := range historyEvents {
		history = fmt.Appendf(history, "%s\treport\tworker-%d\tprogress: step %d → the parser handles nested quotes now;\\nnext are the error paths in src/reader.go\n",
			now.UTC().Format("2006-01-02T15:04:05.000Z"), i%4, i)
	}
	if err := safefile.Create(filepath.Join(data, "groups", bigGroup, "history"), history); err != nil {
		return nil, err
	}
	settings, _ := json.Marshal(config.DefaultGroup())
	err = store.In(data).Update(func(tx *store.Tx) error {
		head := store.Member{Membership: store.Membership{Group: bigGroup, Kind: "orchestrator", Standing: store.Orchestrates}, State: store.Stopped}
		err := tx.SaveMember(&head)
		for i := 1; i <= boardTasks; i++ {
			task := store.Task{
				Group: bigGroup, Title: fmt.Sprint("Handle case ", i, " in the parser"), Status: store.Done,
				Assignee: "worker-1", Branch: "skein/worker-1", Verdict: "approved", Reviewed: fmt.Sprintf("%040d", i), Updated: now,
			}
			err = cmp.Or(err, tx.SaveTask(&task))
			for _, note := range []string{"Progress: the tests are written", "Done: it handles nested quotes, and the error paths are tested", "Review of 3f9a1c2e, approved: good"} {
				err = cmp.Or(err, tx.AddTaskNote(store.TaskNote{Group: bigGroup, Task: i, Author: "worker-1", Text: note, Time: now}))
			}
		}
		return cmp.Or(err, tx.SaveGroup(&store.Group{
			ID: bigGroup, Dir: b.scratch, Integration: "skein/integration", Settings: string(settings), Head: head.Member, AuditSize: int64(len(history)),
		}))
	})
	if err == nil {
		_, err = u.run("list", "-n", "0")
	}
	return u, err
}
