package opensre

import (
	"context"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
)

// Fork implements harness.Forker. OpenSRE has no fork, and its header no place for a parent.
// The branch is copied without the traces and intents, which describe the parent's runs.
func (h Harness) Fork(_ context.Context, draft harness.NewSession, cut harness.Cut) (harness.Made, error) {
	inherited := cut.Positions()
	return h.store(draft, func(w *writer) error {
		return encode.EachIn(draft.Parent.Source, cut.End(), func(d *decode.Decoder, record *decode.Value) {
			switch {
			case !inherited[d.At()] || decode.Str(record, "type") == "leaf":
			case record.GetBool("sidecar"):
				w.Copy(record)
			default:
				if decode.Str(record, "custom_type") == folderState { // or OpenSRE would go back to the parent's folder
					record.Set("content", encode.Value(draft.Dir))
				}
				record.Set("parent_id", encode.Value(w.leaf))
				w.Copy(record)
				w.leaf = new(strings.Clone(decode.Str(record, "id")))
			}
		})
	})
}
