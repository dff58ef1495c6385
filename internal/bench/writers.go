package main

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"skein/internal/corpus"
)

const (
	writerCount  = 8
	writtenSize  = 3 * megabyte
	betweenTurns = 40 * time.Millisecond // far faster than an agent, so that every run finds every session changed
)

// writers is a user whose agents write all the while.
type writers struct {
	*user
	latest atomic.Pointer[corpus.Needle] // the last word that any of them has written
}

func writerRows() []row {
	return []row{
		whileWriting("`list -n 20` while eight agents write", func(w *writers) (process, error) {
			id := w.latest.Load().ID
			p, err := w.run("list", "-n", "20")
			return p, cmp.Or(err, mentions(p.stdout, id))
		}),
		whileWriting("`search` for their last word meanwhile", func(w *writers) (process, error) {
			said := w.latest.Load()
			return w.find(said.Word, said.ID)
		}),
	}
}

func whileWriting(name string, work func(*writers) (process, error)) row {
	return row{name, func(b *bench) (result, error) {
		w, stop, err := b.startWriters()
		if err != nil {
			return result{}, err
		}
		measured, err := timed(name, target{times: 3, yardstick: walk, memory: warmMemory}, func(*bench, int) (process, error) { return work(w) }).measure(b)
		return measured, errors.Join(err, stop())
	}}
}

func (b *bench) startWriters() (w *writers, stop func() error, err error) {
	u, root, err := b.newUserWithStore("writers")
	if err != nil {
		return nil, nil, err
	}
	w = &writers{user: u}
	sessions := make([]*corpus.Growing, writerCount)
	for i := range sessions {
		if sessions[i], err = corpus.NewGrowing(root, b.corpus.Seed+uint64(i), writtenSize); err != nil {
			return nil, nil, err
		}
	}
	// A first index takes seconds, in which the sessions would outgrow any real one.
	if _, err := u.find(b.needle(0).Word, b.needle(0).ID); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(b.ctx)
	var running sync.WaitGroup
	failures := make([]error, writerCount)
	for i, session := range sessions {
		failures[i] = w.addTurn(session)
		running.Go(func() {
			for failures[i] == nil && ctx.Err() == nil {
				time.Sleep(betweenTurns)
				failures[i] = w.addTurn(session)
			}
		})
	}
	return w, func() error {
		cancel()
		running.Wait()
		return errors.Join(failures...)
	}, nil
}

func (w *writers) addTurn(session *corpus.Growing) error {
	word, err := session.AddTurn("")
	w.latest.Store(&corpus.Needle{Word: word, ID: session.ID})
	return err
}
