// Package demo writes a small made-up history, for a person who has none yet to try the browser on.
package demo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/osenv"
	"skein/internal/session"
	"skein/internal/store"
)

// sample is one session. A fork inherits the first so many messages of an earlier sample.
type sample struct {
	harness, model, project string
	title, name             string
	age                     time.Duration
	forkOf                  string
	inherits                int
	notes                   []string
	said                    []session.Said
}

// Write fills an empty folder with the sample, and returns an environment that leads to nothing outside it.
func Write(ctx context.Context, home string) (osenv.Env, error) {
	home, err := filepath.EvalSymlinks(home)
	if err != nil {
		return osenv.Env{}, err
	}
	w := writer{made: map[string]written{}, now: time.Now()}
	w.env = osenv.Env{Vars: []string{"HOME=" + home, "USERPROFILE=" + home, "TMUX_TMPDIR=" + home}, Dir: filepath.Join(home, "code", "billing")}
	return w.env, store.In(w.env.DataDir()).Update(func(tx *store.Tx) error {
		for _, s := range samples() {
			if err := w.write(ctx, tx, s); err != nil {
				return err
			}
		}
		return nil
	})
}

type writer struct {
	env  osenv.Env
	now  time.Time
	made map[string]written // by title
}

type written struct {
	key  store.Key
	said []session.Said
}

func (w writer) write(ctx context.Context, tx *store.Tx, s sample) error {
	h, err := all.Find(s.harness)
	if err != nil {
		return err
	}
	draft := harness.NewSession{ID: uuid.NewSHA1(uuid.Nil, []byte(s.title)).String(), Name: s.title, Now: w.now.Add(-s.age)}
	draft.Env, draft.Model, draft.Dir = w.env, s.model, filepath.Join(w.env.Home(), "code", s.project)
	if err := os.MkdirAll(draft.Dir, 0o700); err != nil {
		return err
	}
	parent := w.made[s.forkOf]
	said := slices.Concat(parent.said[:s.inherits], s.said)
	made, err := h.(harness.Writer).Write(ctx, draft, said)
	if err != nil {
		return err
	}
	key := store.Key{Harness: h.Info().Name, ID: made.ID}
	w.made[s.title] = written{key, said}
	if s.name != "" {
		err = tx.SetName(key, store.Name{Text: s.name})
	}
	if s.forkOf != "" {
		origin := store.Origin{Kind: store.Fork, Parent: parent.key, Time: draft.Now}
		if key.Harness != parent.key.Harness {
			origin.Kind = store.Carry
		}
		err = errors.Join(err, tx.SetOrigin(key, origin))
	}
	for _, note := range s.notes {
		_, noteErr := tx.AddNote(key, note, draft.Now)
		err = errors.Join(err, noteErr)
	}
	return err
}
