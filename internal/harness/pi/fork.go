package pi

import (
	"context"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
)

// Fork implements harness.Forker. pi itself forks only at the tip.
func (h Harness) Fork(_ context.Context, draft harness.NewSession, cut harness.Cut) (harness.Made, error) {
	id, parent := draft.SessionID(), draft.Parent.Source
	if cut.Whole && draft.ID == "" {
		args := []string{"--fork", parent.Path, "--session-id", id}
		if draft.Name != "" && draft.Name[0] != '-' {
			args = append(args, "--name", draft.Name)
		}
		c, err := command(draft.Options, args...)
		return harness.Made{ID: id, Command: c, Deferred: true}, err
	}
	version := 1
	err := encode.EachIn(parent, cut.Nodes[0].Cursor.At+1, func(_ *decode.Decoder, record *decode.Value) {
		if decode.Str(record, "type") == "session" {
			version = max(record.GetInt("version"), 1)
		}
	})
	if err != nil {
		return harness.Made{}, err
	}
	inherited := cut.Positions()
	return h.store(draft, newHeader{"session", version, id, encode.Time(draft.Now), draft.Dir, parent.Path}, func(file *writer) error {
		return encode.EachIn(parent, cut.End(), func(d *decode.Decoder, record *decode.Value) {
			if inherited[d.At()] {
				if file.Copy(record); record.Exists("id") {
					file.leaf = new(strings.Clone(decode.Str(record, "id")))
				}
			}
		})
	})
}
