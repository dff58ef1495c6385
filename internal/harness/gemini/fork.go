package gemini

import (
	"context"
	"slices"
	"strconv"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
)

// Fork implements harness.Forker. It writes what --session-file would, because
// that flag can neither cut a conversation nor tell the id that it chose.
func (h Harness) Fork(_ context.Context, draft harness.NewSession, cut harness.Cut) (harness.Made, error) {
	parent := draft.Parent.Source
	if parent.Superseded {
		return harness.Made{}, harness.ErrOldFormat
	}
	before := cut.Before
	if before != 0 {
		before = max(before, cut.Last().Cursor.At+1)
	}
	var log replay
	err := encode.EachIn(parent, before, func(d *decode.Decoder, line *decode.Value) {
		if cut.Whole || d.At() <= cut.Last().Cursor.At || !line.Exists("$rewindTo") { // a fork may start from what was rewound
			log.apply(line)
		}
	})
	if err != nil {
		return harness.Made{}, err
	}
	if last := log.index(cut.Last().ID); last >= 0 && !cut.Whole {
		log = log[:last+1]
	}
	return h.store(draft, func(lines *encode.Lines) {
		// Gemini's own mark of a copy, which it too takes out again at once.
		mark := "import-" + strconv.FormatInt(draft.Now.UnixMilli(), 10)
		lines.Add(newMessage{ID: mark, Timestamp: encode.Time(draft.Now), Type: "info", Content: "Imported session from " + parent.Path})
		lines.Add(map[string]map[string][]string{"$patch": {"removeIds": {mark}}})
		for _, m := range log {
			if kind := decode.Str(m.record, "type"); kind == "user" || kind == "gemini" {
				lines.Copy(m.record)
			}
		}
	})
}

// replay is the list of messages that a change log has built so far.
type replay []stored

type stored struct {
	id     string
	record *decode.Value
}

func (r replay) index(id string) int {
	for i, m := range slices.Backward(r) {
		if m.id == id {
			return i
		}
	}
	return -1
}

func (r *replay) apply(line *decode.Value) {
	switch {
	case line.Exists("$set", "messages"):
		*r = nil
		r.put(line.GetArray("$set", "messages")...)
	case line.Exists("$rewindTo"):
		*r = (*r)[:max(r.index(decode.Str(line, "$rewindTo")), 0)]
	case line.Exists("$patch"):
		r.patch(line.Get("$patch"))
	case line.Exists("sessionId"):
		r.put(line.GetArray("messages")...)
	case line.Exists("id"):
		r.put(line)
	}
}

func (r *replay) put(messages ...*decode.Value) {
	for _, m := range messages {
		record := encode.Clone(m)
		kept := stored{decode.Str(record, "id"), record}
		if i := r.index(kept.id); i >= 0 {
			(*r)[i] = kept
		} else {
			*r = append(*r, kept)
		}
	}
}

func (r *replay) patch(patch *decode.Value) {
	for _, update := range slices.Concat(patch.GetArray("updates"), []*decode.Value{patch}) {
		if i := r.index(decode.Str(update, "id")); i >= 0 && update.Exists("content") {
			(*r)[i].record.Set("content", encode.Clone(update.Get("content")))
		}
	}
	for _, id := range patch.GetArray("removeIds") {
		if i := r.index(decode.Str(id)); i >= 0 {
			*r = slices.Delete(*r, i, i+1)
		}
	}
	for _, id := range patch.GetArray("orderIds") {
		if i := r.index(decode.Str(id)); i >= 0 {
			moved := (*r)[i]
			*r = append(slices.Delete(*r, i, i+1), moved)
		}
	}
}
