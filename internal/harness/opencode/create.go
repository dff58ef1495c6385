package opencode

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/encode"
)

// export is a session in the form that `opencode import` takes.
type export struct {
	Info     exportInfo      `json:"info"`
	Messages []exportMessage `json:"messages"`

	draft harness.NewSession
	clock uint64
}

type exportInfo struct {
	ID        string            `json:"id"`
	Slug      string            `json:"slug"`
	ProjectID string            `json:"projectID"`
	Directory string            `json:"directory"`
	Title     string            `json:"title"`
	Version   string            `json:"version"`
	Time      map[string]int64  `json:"time"`
	Metadata  map[string]string `json:"metadata,omitempty"`
}

type exportMessage struct {
	Info  any   `json:"info"`
	Parts []any `json:"parts"`
}

// newExport begins a session that was created so many milliseconds ago.
func newExport(draft harness.NewSession, age int) *export {
	now := draft.Now.UnixMilli()
	e := &export{draft: draft, clock: uint64(now-int64(age)) << 12}
	e.Info = exportInfo{
		ID: cmp.Or(draft.ID, mintID("ses", ^e.clock)), Slug: "skein", ProjectID: "global", Directory: draft.Dir, Version: "1.19.5",
		Title: cmp.Or(draft.Name, "New session - "+encode.Time(draft.Now)), Time: map[string]int64{"created": now - int64(age), "updated": now},
	}
	return e
}

// nextID returns an id that sorts after those before it, and before any that OpenCode will mint.
func (e *export) nextID(prefix string) string {
	e.clock++
	return mintID(prefix, e.clock)
}

func mintID(prefix string, clock uint64) string {
	return fmt.Sprintf("%s_%012x%.14s", prefix, clock&(1<<48-1), rand.Text())
}

// databaseOf returns the database that a draft goes into, or "" for wherever OpenCode keeps new sessions.
func databaseOf(draft harness.NewSession) string {
	if parent := draft.Parent.Source; parent != nil && !parent.Superseded {
		return parent.Path
	}
	return ""
}

// helper returns a command that works on the draft's database.
func helper(draft harness.NewSession, args ...string) harness.Command {
	c := harness.NewCommand(draft.Options, append([]string{"opencode"}, args...)...)
	useDatabase(&c, draft.Env, databaseOf(draft))
	return c
}

func (e *export) store(ctx context.Context, h Harness) (harness.Made, error) {
	err := encode.Lend("skein-*.json", func(file *encode.Lines) { file.Add(e) }, func(path string) error {
		c := helper(e.draft, "import", path)
		printed, err := c.Output(ctx, e.draft.Env, "")
		if err == nil && !strings.Contains(printed, e.Info.ID) {
			err = c.Failure(ctx, errors.New("it imported no session"), printed)
		}
		return err
	})
	if err != nil {
		return harness.Made{}, err
	}
	return e.draft.Open(h, e.Info.ID, databaseOf(e.draft))
}
