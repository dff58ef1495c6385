package pi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
	"skein/internal/session"
)

type newHeader struct {
	Type      string `json:"type"`
	Version   int    `json:"version"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	CWD       string `json:"cwd"`
	Parent    string `json:"parentSession,omitempty"`
}

type newEntry struct {
	Type      string      `json:"type"`
	ID        string      `json:"id"`
	ParentID  *string     `json:"parentId"`
	Timestamp string      `json:"timestamp"`
	Name      string      `json:"name,omitempty"`
	Message   *newMessage `json:"message,omitempty"`
}

type newMessage struct {
	Role      string          `json:"role"`
	Content   []any           `json:"content"`
	Timestamp int64           `json:"timestamp"`
	API       string          `json:"api,omitempty"`
	Provider  string          `json:"provider,omitempty"`
	Model     string          `json:"model,omitempty"`
	Stop      string          `json:"stopReason,omitempty"`
	Usage     json.RawMessage `json:"usage,omitempty"`
	CallID    string          `json:"toolCallId,omitempty"`
	Tool      string          `json:"toolName,omitempty"`
	IsError   bool            `json:"isError,omitempty"`
}

type newCall struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// noUsage must be there: pi's screen crashes on a reply without it.
const noUsage = `{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"totalTokens":0,"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}}`

// Write implements harness.Writer. pi is made to change providers, so it takes any tool's calls.
func (h Harness) Write(_ context.Context, draft harness.NewSession, messages []session.Said) (harness.Made, error) {
	provider, model := nextModel(draft)
	return h.store(draft, newHeader{"session", newestVersion, draft.SessionID(), encode.Time(draft.Now), draft.Dir, ""}, func(file *writer) error {
		file.converse(messages, provider, model)
		return nil
	})
}

func (w *writer) converse(messages []session.Said, provider, model string) {
	calls := 0
	for _, said := range messages {
		m := newMessage{Role: said.Role()}
		if text := said.Body(); text != "" {
			m.Content = append(m.Content, encode.Text{Type: "text", Text: text})
		}
		if said.Kind == session.Reply {
			m.API, m.Provider, m.Model, m.Stop, m.Usage = "import", provider, model, "stop", json.RawMessage(noUsage)
		}
		var results []newMessage
		for _, call := range said.Calls {
			calls++
			use := newCall{"toolCall", fmt.Sprint("carried_", calls), encode.ToolName(call), encode.Arguments(call)}
			m.Content, m.Stop = append(m.Content, use), "toolUse"
			results = append(results, newMessage{
				Role: "toolResult", CallID: use.ID, Tool: use.Name, IsError: call.Failed, Content: []any{encode.Text{Type: "text", Text: call.Output}},
			})
		}
		for _, m := range append([]newMessage{m}, results...) {
			m.Timestamp = w.draft.Now.UnixMilli()
			w.entry(newEntry{Type: "message", Message: &m})
		}
	}
}

// nextModel returns the parent's model, or else the default one. pi goes on with that of the last reply.
func nextModel(draft harness.NewSession) (provider, model string) {
	own := readSettings(agentDir(draft.Env))
	provider, model = own.DefaultProvider, own.DefaultModel
	if draft.Parent.Source != nil {
		_ = encode.EachIn(draft.Parent.Source, 0, func(_ *decode.Decoder, record *decode.Value) { // it was read a moment ago
			if named := cmp.Or(decode.Str(record, "provider"), decode.Str(record, "message", "provider")); named != "" {
				provider, model = strings.Clone(named), draft.Parent.Model
			}
		})
	}
	return cmp.Or(provider, "import"), cmp.Or(model, "import")
}

// writer builds a session's file, one chain of entries.
type writer struct {
	*encode.Lines
	draft harness.NewSession
	leaf  *string
}

func (w *writer) entry(e newEntry) {
	e.ID, e.ParentID, e.Timestamp = uuid.NewString()[:8], w.leaf, encode.Time(w.draft.Now)
	w.Add(e)
	w.leaf = &e.ID
}

// store files a session: its header, the entries that fill adds, and its name.
func (h Harness) store(draft harness.NewSession, header newHeader, fill func(*writer) error) (harness.Made, error) {
	folder := draft.Root(h)
	if folder == filepath.Join(agentDir(draft.Env), "sessions") { // a folder that the person chose is flat
		spelled := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(draft.Dir, `/\`))
		folder = filepath.Join(folder, "--"+spelled+"--")
	}
	path := filepath.Join(folder, strings.NewReplacer(":", "-", ".", "-").Replace(header.Timestamp)+"_"+header.ID+".jsonl")
	err := encode.Create(path, func(lines *encode.Lines) error {
		w := writer{Lines: lines, draft: draft}
		w.Add(header)
		err := fill(&w)
		if draft.Name != "" && w.leaf != nil { // the first version has no ids, and no names
			w.entry(newEntry{Type: "session_info", Name: draft.Name})
		}
		return err
	})
	if err != nil {
		return harness.Made{}, err
	}
	return draft.Open(h, header.ID, path)
}

// Window implements harness.Writer.
func (Harness) Window(string) int64 { return 128_000 }
