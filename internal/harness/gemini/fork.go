package gemini

import (
	"context"
	"slices"
	"strconv"
	"strings"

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
	each := func(visit func(line *decode.Value)) error {
		return encode.EachIn(parent, before, func(d *decode.Decoder, line *decode.Value) {
			if cut.Whole || d.At() <= cut.Last().Cursor.At || !line.Exists("$rewindTo") { // a fork may start from what was rewound
				visit(line)
			}
		})
	}
	log := replay{byID: map[string]*stored{}}
	if err := each(log.apply); err != nil {
		return harness.Made{}, err
	}
	if last := log.index(cut.Last().ID); last >= 0 && !cut.Whole {
		log.keep(last + 1)
	}
	return h.store(draft, func(lines *encode.Lines) error {
		// Gemini's own mark of a copy, which it too takes out again at once.
		mark := "import-" + strconv.FormatInt(draft.Now.UnixMilli(), 10)
		lines.Add(newMessage{ID: mark, Timestamp: encode.Time(draft.Now), Type: "info", Content: "Imported session from " + parent.Path})
		lines.Add(map[string]map[string][]string{"$patch": {"removeIds": {mark}}})
		if err := each(log.copier(lines)); err != nil || len(log.list) == 0 {
			return err
		}
		return harness.ErrRewritten
	})
}

// replay is the list of messages that a change log has built so far. It leaves their text in the log.
type replay struct {
	list []*stored
	byID map[string]*stored
	seen int // how many messages the log has stated
}

type stored struct {
	id      string
	version int           // which of the log's statements holds it
	content *decode.Value // that a patch gave it
	record  *decode.Value // while it waits for a message that the log states later
}

func (r *replay) index(id string) int {
	if m := r.byID[id]; m != nil {
		return slices.Index(r.list, m)
	}
	return -1
}

// keep drops all but the first messages.
func (r *replay) keep(count int) {
	for _, m := range r.list[count:] {
		delete(r.byID, m.id)
	}
	r.list = r.list[:count]
}

// stated returns the messages that a line holds whole.
func stated(line *decode.Value) []*decode.Value {
	switch {
	case line.Exists("$set", "messages"):
		return line.GetArray("$set", "messages")
	case line.Exists("sessionId"):
		return line.GetArray("messages")
	case line.Exists("id"):
		return []*decode.Value{line}
	}
	return nil
}

func (r *replay) apply(line *decode.Value) {
	switch {
	case line.Exists("$set", "messages"):
		r.keep(0)
	case line.Exists("$rewindTo"):
		r.keep(max(r.index(decode.Str(line, "$rewindTo")), 0))
	case line.Exists("$patch"):
		r.patch(line.Get("$patch"))
	}
	for _, message := range stated(line) {
		m := r.byID[decode.Str(message, "id")]
		if m == nil {
			m = &stored{id: strings.Clone(decode.Str(message, "id"))}
			r.byID[m.id], r.list = m, append(r.list, m)
		}
		r.seen++
		m.version, m.content = r.seen, nil
	}
}

func (r *replay) patch(patch *decode.Value) {
	for _, update := range slices.Concat(patch.GetArray("updates"), []*decode.Value{patch}) {
		if m := r.byID[decode.Str(update, "id")]; m != nil && update.Exists("content") {
			m.content = encode.Clone(update.Get("content"))
		}
	}
	for _, id := range patch.GetArray("removeIds") {
		if i := r.index(decode.Str(id)); i >= 0 {
			delete(r.byID, r.list[i].id)
			r.list = slices.Delete(r.list, i, i+1)
		}
	}
	for _, id := range patch.GetArray("orderIds") {
		if i := r.index(decode.Str(id)); i >= 0 {
			moved := r.list[i]
			r.list = append(slices.Delete(r.list, i, i+1), moved)
		}
	}
}

// copier returns a reader for a second pass over the log, which takes the messages off the list and copies them.
func (r *replay) copier(lines *encode.Lines) func(line *decode.Value) {
	seen := 0
	return func(line *decode.Value) {
		for _, message := range stated(line) {
			m := r.byID[decode.Str(message, "id")]
			if seen++; m == nil || m.version != seen {
				continue
			}
			if m.record = message; m != r.list[0] {
				m.record = encode.Clone(message)
			}
			for ; len(r.list) > 0 && r.list[0].record != nil; r.list[0].record, r.list = nil, r.list[1:] {
				r.list[0].copy(lines)
			}
		}
	}
}

func (m *stored) copy(lines *encode.Lines) {
	if m.content != nil {
		m.record.Set("content", m.content)
	}
	if kind := decode.Str(m.record, "type"); kind == "user" || kind == "gemini" {
		lines.Copy(m.record)
	}
}
