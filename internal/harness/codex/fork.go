package codex

import (
	"cmp"
	"context"
	"errors"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
)

// Fork implements harness.Forker. Codex itself forks whole turns of a session that it
// can open. Any other fork is the file that Codex would write for it.
func (h Harness) Fork(ctx context.Context, draft harness.NewSession, cut harness.Cut) (harness.Made, error) {
	draft.Model = cmp.Or(draft.Model, draft.Parent.Model) // a fork would get the default one
	if draft.Parent.Source.Superseded {
		return harness.Made{}, harness.ErrOldFormat
	}
	segments, _, err := draft.Parent.Source.Private.(*thread).conversation()
	if err != nil {
		return harness.Made{}, err
	}
	index, offset := decode.Split(cut.Last().Cursor.At)
	for offset == 0 && cut.Last().Kinds == 0 { // only the mark of a segment of which nothing is inherited
		cut.Nodes = cut.Nodes[:len(cut.Nodes)-1]
		index, offset = decode.Split(cut.Last().Cursor.At)
	}
	base := segments[index]
	parts := make([]decode.Part, index+1)
	parts[index] = decode.Part{Path: base.Path, Length: base.length}

	id, paginated := newID(draft), false
	var header *decode.Value
	err = encode.Each(parts[index:], harness.Request{Before: 1}, func(_ *decode.Decoder, record *decode.Value) {
		if decode.Str(record, "type") == "session_meta" {
			header, paginated = encode.Clone(record), record.Exists("ordinal")
		}
	})
	switch {
	case err != nil:
		return harness.Made{}, err
	case header == nil:
		return harness.Made{}, harness.ErrOldFormat
	case cut.Whole && draft.ID == "" && !draft.Parent.Source.Archived:
		if id, err = forkByServer(ctx, draft); err != nil {
			return harness.Made{}, err
		}
		return draft.Open(h, id, "")
	}
	end, err := endOf(parts, cut)
	if err != nil {
		return harness.Made{}, err
	}
	meta := header.Get("payload")
	for key, value := range map[string]string{"id": id, "session_id": id, "forked_from_id": draft.Parent.ID, "cwd": draft.Dir, "timestamp": encode.Time(draft.Now)} {
		meta.Set(key, encode.Value(value))
	}
	header.Set("timestamp", meta.Get("timestamp"))
	if draft.Dir != base.cwd {
		meta.Del("git")
		meta.Del("runtime_workspace_roots")
	}
	if end.File = base.segment; paginated {
		meta.Set("history_base", encode.Value(end))
		meta.Set("forked_from_ordinal_exclusive", encode.Value(end.Ordinal))
		header.Set("ordinal", encode.Value(end.Ordinal))
	}
	return h.store(draft, id, func(lines *encode.Lines) error {
		if lines.Copy(header); paginated {
			return nil
		}
		parts[index].Length = end.Offset
		return encode.Each(parts[index:], harness.Request{}, func(d *decode.Decoder, record *decode.Value) {
			if d.At() > 0 {
				if decode.Str(record, "type") == "turn_context" { // Codex goes on in the last one's folder
					record.Get("payload").Set("cwd", meta.Get("cwd"))
				}
				record.Get("payload", "thread_settings").Set("cwd", meta.Get("cwd"))
				lines.Copy(record)
			}
		})
	})
}

// historyBase is the range of a file that a fork inherits.
type historyBase struct {
	File    string `json:"thread_id"`
	Ordinal uint64 `json:"end_ordinal_exclusive"`
	Offset  int64  `json:"end_byte_offset"`
}

// endOf finds where the cut's last entry ends. Codex writes a reply twice and
// closes a turn with bookkeeping, and those lines belong to it.
func endOf(parts []decode.Part, cut harness.Cut) (end historyBase, err error) {
	closed := false
	err = encode.Each(parts, harness.Request{From: cut.Last().Cursor, Before: cut.Before}, func(d *decode.Decoder, record *decode.Value) {
		if closed = closed || end.Offset > 0 && !trails(record); !closed {
			_, offset := decode.Split(d.At())
			end.Ordinal, end.Offset = record.GetUint64("ordinal")+1, offset+int64(d.RecordSize())+1
		}
	})
	if err == nil && end.Offset == 0 {
		err = errors.New("the transcript changed while it was being forked; try again")
	}
	return end, err
}

func trails(record *decode.Value) bool {
	switch decode.Str(record, "payload", "type") {
	case "token_count", "task_complete", "agent_message":
		return true
	case "message":
		return decode.Str(record, "payload", "role") == "assistant"
	case "item_completed":
		return decode.Str(record, "payload", "item", "type") == "AgentMessage"
	}
	return decode.Str(record, "type") == "token_usage_record"
}
