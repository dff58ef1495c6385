package claude

import (
	"context"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
)

// Fork implements harness.Forker. Claude Code forks only at the tip, and writes nothing before the first prompt.
func (h Harness) Fork(_ context.Context, draft harness.NewSession, cut harness.Cut) (harness.Made, error) {
	id, parent := draft.SessionID(), draft.Parent
	if cut.Whole && draft.ID == "" && !parent.Source.Superseded {
		c := command(draft.Root(h), draft.Options, "--resume", parent.ID, "--fork-session", "--session-id", id)
		c.Flag(draft.Options, draft.Name, "--name", "-n")
		permit(&c, parent.Mode, draft.Options)
		c.Finish(draft.Options)
		return harness.Made{ID: id, Command: c, Deferred: true}, nil
	}
	type origin struct {
		SessionID   string `json:"sessionId"`
		MessageUUID string `json:"messageUuid"`
	}
	inherited, own, dir, from := cut.Positions(), encode.Value(id), encode.Value(draft.Dir), encode.Value(origin{SessionID: parent.ID})
	return h.store(draft, id, func(lines *encode.Lines) error {
		return encode.EachIn(parent.Source, cut.End(), func(d *decode.Decoder, record *decode.Value) {
			if inherited[d.At()] {
				record.Set("sessionId", own)
				record.Set("cwd", dir)
				from.Set("messageUuid", record.Get("uuid"))
				record.Set("forkedFrom", from)
				lines.Copy(record)
			}
		})
	})
}
