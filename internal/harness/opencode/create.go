package opencode

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/harness/decode"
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

// Fork implements harness.Forker. OpenCode's --fork copies every message, stays in the
// parent's folder and does not tell the id. Where that will not do, a copy of the rows is imported.
func (h Harness) Fork(ctx context.Context, draft harness.NewSession, cut harness.Cut) (harness.Made, error) {
	db, ok := draft.Parent.Source.Private.(*database)
	if !ok {
		return harness.Made{}, harness.ErrOldFormat
	}
	c, err := db.open()
	if err != nil {
		return harness.Made{}, err
	}
	var stored int
	if err := c.QueryRow("select count(*) from message where session_id = ?", draft.Parent.ID).Scan(&stored); err != nil {
		return harness.Made{}, err
	}
	if draft.Launches && stored == len(cut.Nodes) && draft.Dir == draft.Parent.CWD && draft.ID == "" && draft.Prompt == "" {
		command, err := h.Resume(draft.Parent, draft.Options)
		command.Add("--fork")
		return harness.Made{Command: command, Deferred: true}, err
	}
	e := newExport(draft, 0)
	e.Info.Metadata = map[string]string{parentKey(e.Info.ID): draft.Parent.ID}
	renamed := make(map[string]*decode.Value, len(cut.Nodes))
	for _, node := range cut.Nodes {
		renamed[node.ID] = encode.Value(e.nextID("msg"))
	}
	// Messages and parts are keyed across all sessions, so every id is new and every mention of one follows.
	adopt := func(data string, id, message *decode.Value) json.RawMessage {
		row, err := fastjson.Parse(data)
		if err != nil {
			return nil // the decoder skips it too
		}
		for _, key := range [...]string{"parentID", "tail_start_id"} {
			if other := renamed[decode.Str(row, key)]; other != nil {
				row.Set(key, other)
			}
		}
		row.Set("sessionID", encode.Value(e.Info.ID))
		if row.Set("id", id); message != nil {
			row.Set("messageID", message)
		}
		return row.MarshalTo(nil)
	}
	current := ""
	err = c.each(`select m.id, m.data, coalesce(p.data, '') from message m left join part p on p.message_id = m.id
		where m.session_id = ? order by m.time_created, m.id, p.id`, []any{draft.Parent.ID}, func(rows *sql.Rows) (bool, error) {
		var id, info, part string
		if err := rows.Scan(&id, &info, &part); err != nil || renamed[id] == nil {
			return true, err
		}
		if id != current {
			current, e.Messages = id, append(e.Messages, exportMessage{Info: adopt(info, renamed[id], nil), Parts: []any{}})
		}
		if row, m := adopt(part, encode.Value(e.nextID("prt")), renamed[id]), &e.Messages[len(e.Messages)-1]; row != nil {
			m.Parts = append(m.Parts, row)
		}
		return true, nil
	})
	if err != nil {
		return harness.Made{}, fmt.Errorf("read %s: %w", filepath.Base(db.path), err)
	}
	return e.store(ctx, h)
}

// parentKey is where a session's metadata names its parent. It holds the child's id, since OpenCode's own forks copy metadata.
func parentKey(child string) string { return "parent of " + child }
