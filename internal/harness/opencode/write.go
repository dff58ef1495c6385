package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/encode"
	"skein/internal/session"
)

type modelRef struct {
	Provider string `json:"providerID"`
	Model    string `json:"modelID"`
}

type newInfo struct {
	ID        string           `json:"id"`
	SessionID string           `json:"sessionID"`
	Role      string           `json:"role"`
	Time      map[string]int64 `json:"time"`
	Agent     string           `json:"agent"`
}

type userInfo struct {
	newInfo
	Model modelRef `json:"model"`
}

type replyInfo struct {
	newInfo
	modelRef
	ParentID string            `json:"parentID"`
	Mode     string            `json:"mode"`
	Path     map[string]string `json:"path"`
	Cost     int               `json:"cost"`
	Tokens   json.RawMessage   `json:"tokens"`
	Finish   string            `json:"finish"`
}

type newPart struct {
	ID        string     `json:"id"`
	SessionID string     `json:"sessionID"`
	MessageID string     `json:"messageID"`
	Type      string     `json:"type"`
	Text      string     `json:"text,omitempty"`
	Tool      string     `json:"tool,omitempty"`
	CallID    string     `json:"callID,omitempty"`
	State     *toolState `json:"state,omitempty"`
}

type toolState struct {
	Status   string            `json:"status"`
	Input    json.RawMessage   `json:"input"`
	Output   *string           `json:"output,omitempty"`
	Error    *string           `json:"error,omitempty"`
	Title    string            `json:"title"`
	Metadata map[string]string `json:"metadata"`
	Time     map[string]int64  `json:"time"`
}

const noTokens = `{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}`

// Write implements harness.Writer. OpenCode is made to change providers, so it takes any tool's calls.
func (h Harness) Write(ctx context.Context, draft harness.NewSession, messages []session.Said) (harness.Made, error) {
	e := newExport(draft, len(messages))
	model, agent, prompt, calls := h.nextModel(ctx, draft), cmp.Or(draft.Parent.Mode, "build"), "", 0
	for i, said := range messages {
		at := e.Info.Time["created"] + int64(i)
		info := newInfo{e.nextID("msg"), e.Info.ID, said.Role(), map[string]int64{"created": at}, agent}
		m := exportMessage{Info: userInfo{info, model}}
		if said.Kind == session.Reply {
			info.Time["completed"] = at
			m.Info = replyInfo{info, model, prompt, agent, map[string]string{"cwd": draft.Dir, "root": draft.Dir}, 0, json.RawMessage(noTokens), "stop"}
		} else {
			prompt = info.ID
		}
		add := func(part newPart) {
			part.ID, part.SessionID, part.MessageID = e.nextID("prt"), e.Info.ID, info.ID
			m.Parts = append(m.Parts, part)
		}
		if text := said.Body(); text != "" {
			add(newPart{Type: "text", Text: text})
		}
		for _, call := range said.Calls {
			state := toolState{Status: "completed", Input: encode.Arguments(call), Output: &call.Output, Metadata: map[string]string{}, Time: map[string]int64{"start": at, "end": at}}
			if call.Failed {
				state.Status, state.Output, state.Error = "error", nil, &call.Output
			} else if call.Tool == "bash" { // the screen takes a command's output from here
				state.Metadata["output"] = call.Output
			}
			calls++
			add(newPart{Type: "tool", Tool: encode.ToolName(call), CallID: fmt.Sprint("carried_", calls), State: &state})
		}
		e.Messages = append(e.Messages, m)
	}
	return e.store(ctx, h)
}

// nextModel names a model that the person has, since OpenCode goes on with that of
// the last prompt: the parent's, else the one last used, else the configured one.
func (h Harness) nextModel(ctx context.Context, draft harness.NewSession) modelRef {
	name := draft.Model
	if !strings.Contains(name, "/") {
		name = h.lastModel(draft)
	}
	if name == "" {
		var settings struct{ Model string }
		printed, _ := helper(draft, "debug", "config").Output(ctx, draft.Env, "")
		_ = json.Unmarshal([]byte(printed), &settings) // with no model, OpenCode's screen chooses one
		name = cmp.Or(settings.Model, "import/import")
	}
	provider, model, _ := strings.Cut(name, "/")
	return modelRef{provider, model}
}

// lastModel returns "provider/model" of the parent's last prompt or, with no parent, of the store's.
func (h Harness) lastModel(draft harness.NewSession) (name string) {
	path := cmp.Or(databaseOf(draft), draft.Root(h))
	if path == dataDir(draft.Env) {
		path = filepath.Join(path, "opencode.db")
	}
	if c, err := newDatabase(path).open(); err == nil {
		_ = c.QueryRow(`select (data ->> '$.model.providerID') || '/' || (data ->> '$.model.modelID') from message
			where session_id = coalesce(nullif(?, ''), (select id from session where parent_id is null order by time_updated desc limit 1))
			and data ->> '$.model.providerID' != 'import' order by time_created desc limit 1`, draft.Parent.ID).Scan(&name) // no row, no name
	}
	return name
}

// Window implements harness.Writer.
func (Harness) Window(string) int64 { return 128_000 }
