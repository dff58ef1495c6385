package opensre

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
	"skein/internal/session"
)

type newHeader struct {
	Type    string `json:"type"`
	Version int    `json:"version"`
	ID      string `json:"id"`
	Created string `json:"created_at"`
	CWD     string `json:"cwd"`
}

type newEntry struct {
	ID        string       `json:"id"`
	ParentID  *string      `json:"parent_id"`
	Timestamp string       `json:"timestamp"`
	Type      string       `json:"type"`
	Custom    string       `json:"custom_type,omitempty"`
	Kind      string       `json:"kind,omitempty"`
	Text      string       `json:"text,omitempty"`
	Name      string       `json:"name,omitempty"`
	Role      string       `json:"role,omitempty"`
	Content   any          `json:"content,omitempty"`
	Metadata  *newMetadata `json:"metadata,omitempty"`
}

type newMetadata struct {
	Kind string `json:"kind"`
}

// writer builds a session's file, one chain of entries.
type writer struct {
	encode.Lines
	draft   harness.NewSession
	id, now string
	leaf    *string
}

func newWriter(draft harness.NewSession) *writer {
	w := &writer{draft: draft, id: draft.SessionID(), now: draft.Now.UTC().Format("2006-01-02T15:04:05.000000-07:00")}
	w.Add(newHeader{"session", version, w.id, w.now, draft.Dir})
	return w
}

func (w *writer) entry(e newEntry) {
	e.ID, e.ParentID, e.Timestamp = strings.ReplaceAll(uuid.NewString(), "-", ""), w.leaf, w.now
	w.Add(e)
	w.leaf = &e.ID
}

func (w *writer) store(h Harness) (harness.Made, error) {
	if w.draft.Name != "" {
		w.entry(newEntry{Type: "custom_message", Custom: "session_name", Name: w.draft.Name})
	}
	path := filepath.Join(w.draft.Root(h), "sessions", w.id+".jsonl")
	if err := w.Create(path); err != nil {
		return harness.Made{}, err
	}
	return w.draft.Open(h, w.id, path)
}

// Fork implements harness.Forker. OpenSRE has no fork, and its header no place for a parent.
// The branch is copied without the traces and intents, which describe the parent's runs.
func (h Harness) Fork(_ context.Context, draft harness.NewSession, cut harness.Cut) (harness.Made, error) {
	w, inherited := newWriter(draft), cut.Positions()
	err := encode.EachIn(draft.Parent.Source, 0, func(d *decode.Decoder, record *decode.Value) {
		switch {
		case !inherited[d.At()] || decode.Str(record, "type") == "leaf":
		case record.GetBool("sidecar"):
			w.Copy(record)
		default:
			record.Set("parent_id", encode.Value(w.leaf))
			w.Copy(record)
			w.leaf = new(strings.Clone(decode.Str(record, "id")))
		}
	})
	if err != nil {
		return harness.Made{}, err
	}
	return w.store(h)
}

// Write implements harness.Writer. OpenSRE replays only messages, so calls go in as text.
func (h Harness) Write(_ context.Context, draft harness.NewSession, messages []session.Said) (harness.Made, error) {
	w := newWriter(draft)
	if first := messages[0]; first.Kind == session.Context && strings.HasPrefix(first.Text, "{") && json.Valid([]byte(first.Text)) {
		w.entry(newEntry{Type: "custom_message", Custom: "accumulated_context", Content: json.RawMessage(first.Text)})
		messages = messages[1:]
	}
	for _, said := range session.Flatten(messages) {
		if said.Kind != session.Reply {
			w.entry(newEntry{Type: "custom_message", Custom: "turn_stub", Kind: "chat", Text: said.Text})
		}
		w.entry(newEntry{Type: "message", Role: said.Role(), Content: said.Text, Metadata: &newMetadata{"chat"}})
	}
	return w.store(h)
}

// Window implements harness.Writer. Half of it is the history above which OpenSRE compacts.
func (Harness) Window(string) int64 { return 96_000 }
