package codex

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
	"github.com/pelletier/go-toml/v2"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
	"skein/internal/session"
)

type newLine struct {
	Timestamp string `json:"timestamp"`
	Type      string `json:"type"`
	Payload   any    `json:"payload"`
}

type newMeta struct {
	ID         string `json:"id"`
	Timestamp  string `json:"timestamp"`
	CWD        string `json:"cwd"`
	Originator string `json:"originator"`
	Version    string `json:"cli_version"`
	Source     string `json:"source"`
	Provider   string `json:"model_provider"`
}

type newItem struct {
	Type    string        `json:"type"`
	Role    string        `json:"role,omitempty"`
	Content []encode.Text `json:"content,omitempty"`
	Message string        `json:"message,omitempty"`
	Name    string        `json:"thread_name,omitempty"`
	Thread  string        `json:"thread_id,omitempty"`
}

type newContext struct {
	CWD      string  `json:"cwd"`
	Model    string  `json:"model"`
	Approval string  `json:"approval_policy"`
	Sandbox  newItem `json:"sandbox_policy"`
	Summary  string  `json:"summary"`
}

func newID(draft harness.NewSession) string {
	return cmp.Or(draft.ID, uuid.Must(uuid.NewV7()).String())
}

// Write implements harness.Writer. The model is given the items, and the screen shows the events.
func (h Harness) Write(_ context.Context, draft harness.NewSession, messages []session.Said) (harness.Made, error) {
	id, now := newID(draft), encode.Time(draft.Now)
	draft.Model = cmp.Or(draft.Model, draft.Parent.Model)
	return h.store(draft, id, func(lines *encode.Lines) error {
		lines.Add(newLine{now, "session_meta", newMeta{id, now, draft.Dir, "skein", "0.0.0", "cli", h.provider(draft)}})
		if draft.Name != "" {
			lines.Add(newLine{now, "event_msg", newItem{Type: "thread_name_updated", Thread: id, Name: draft.Name}})
		}
		if draft.Model != "" {
			sandbox, approval := policy(draft.Parent.Mode, draft.Permissions)
			lines.Add(newLine{now, "turn_context", newContext{draft.Dir, draft.Model, approval, newItem{Type: sandbox}, "auto"}})
		}
		lines.AddEach(session.Flatten(messages), func(lines *encode.Lines, said session.Said) {
			content, event := "input_text", "user_message"
			if said.Kind == session.Reply {
				content, event = "output_text", "agent_message"
			}
			lines.Add(newLine{now, "response_item", newItem{Type: "message", Role: said.Role(), Content: []encode.Text{{Type: content, Text: said.Text}}}})
			lines.Add(newLine{now, "event_msg", newItem{Type: event, Message: said.Text}})
		})
		return nil
	})
}

func (h Harness) store(draft harness.NewSession, id string, fill func(*encode.Lines) error) (harness.Made, error) {
	now := draft.Now.Local()
	path := filepath.Join(draft.Root(h), "sessions", now.Format("2006/01/02"), "rollout-"+now.Format("2006-01-02T15-04-05")+"-"+id+".jsonl")
	if err := encode.Create(path, fill); err != nil {
		return harness.Made{}, err
	}
	return draft.Open(h, id, path)
}

// settings is what skein needs of config.toml.
type settings struct {
	Provider string              `toml:"model_provider"`
	Servers  map[string]struct{} `toml:"mcp_servers"`
}

func readSettings(root string) (s settings) {
	data, _ := os.ReadFile(filepath.Join(root, "config.toml"))
	_ = toml.Unmarshal(data, &s) // Codex reports a mistake in it
	return s
}

// provider names the parent's model provider, or else the configured one. Codex will not open a session with any other.
func (h Harness) provider(draft harness.NewSession) (name string) {
	if source := draft.Parent.Source; source != nil {
		_ = encode.EachIn(source, 1, func(_ *decode.Decoder, header *decode.Value) { // unreadable, it names none
			name = strings.Clone(decode.Str(header, "payload", "model_provider"))
		})
	}
	return cmp.Or(name, readSettings(draft.Root(h)).Provider, "openai")
}

// Window implements harness.Writer.
func (Harness) Window(string) int64 { return 258_400 }
