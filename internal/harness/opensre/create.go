package opensre

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"skein/internal/harness"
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
	*encode.Lines
	now  string
	leaf *string
}

func (w *writer) entry(e newEntry) {
	e.ID, e.ParentID, e.Timestamp = strings.ReplaceAll(uuid.NewString(), "-", ""), w.leaf, w.now
	w.Add(e)
	w.leaf = &e.ID
}

// store files a session: its header, the entries that fill adds, and its name.
func (h Harness) store(draft harness.NewSession, fill func(*writer) error) (harness.Made, error) {
	id := draft.SessionID()
	path := filepath.Join(draft.Root(h), "sessions", id+".jsonl")
	err := encode.Create(path, func(lines *encode.Lines) error {
		w := writer{Lines: lines, now: draft.Now.UTC().Format("2006-01-02T15:04:05.000000-07:00")}
		w.Add(newHeader{"session", version, id, w.now, draft.Dir})
		err := fill(&w)
		if draft.Name != "" {
			w.entry(newEntry{Type: "custom_message", Custom: "session_name", Name: draft.Name})
		}
		return err
	})
	if err != nil {
		return harness.Made{}, err
	}
	return draft.Open(h, id, path)
}

// Write implements harness.Writer. OpenSRE replays only messages, so calls go in as text.
func (h Harness) Write(_ context.Context, draft harness.NewSession, messages []session.Said) (harness.Made, error) {
	return h.store(draft, func(w *writer) error {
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
		return nil
	})
}

// Window implements harness.Writer. Half of it is the history above which OpenSRE compacts.
func (Harness) Window(string) int64 { return 96_000 }
