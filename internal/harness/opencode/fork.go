package opencode

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
)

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
