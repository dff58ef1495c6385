package copilot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/valyala/fastjson"
	"go.yaml.in/yaml/v3"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
	"skein/internal/safefile"
	"skein/internal/session"
)

// Fork implements harness.Forker. Copilot has no command that forks. Its events
// are copied without those about permissions, which it would replay in the fork.
func (h Harness) Fork(_ context.Context, draft harness.NewSession, cut harness.Cut) (harness.Made, error) {
	if draft.Parent.Source.Superseded {
		return harness.Made{}, harness.ErrOldFormat
	}
	id, now := draft.SessionID(), encode.Time(draft.Now)
	workspace, err := yaml.Marshal(struct {
		ID        string `yaml:"id"`
		CWD       string `yaml:"cwd"`
		Name      string `yaml:"name,omitempty"`
		UserNamed bool   `yaml:"user_named"`
		Created   string `yaml:"created_at"`
		Updated   string `yaml:"updated_at"`
	}{id, draft.Dir, draft.Name, draft.Name != "", now, now})
	// A folder is no session until it has events, so they come last.
	folder := filepath.Join(draft.Root(h), stateFolder, id)
	if err = cmp.Or(err, safefile.Create(filepath.Join(folder, workspaceFile), workspace)); err == nil {
		err = encode.Create(filepath.Join(folder, eventsFile), func(lines *encode.Lines) error { return copyEvents(lines, draft, id, cut.Before) })
	}
	if err != nil {
		return harness.Made{}, err
	}
	return h.open(draft, id)
}

func copyEvents(lines *encode.Lines, draft harness.NewSession, id string, before session.Locator) error {
	var ids fastjson.Arena
	now, previous := encode.Time(draft.Now), encode.Value(nil)
	err := encode.EachIn(draft.Parent.Source, before, func(_ *decode.Decoder, event *decode.Value) {
		kind, data := decode.Str(event, "type"), event.Get("data")
		if strings.HasPrefix(kind, "permission.") || kind == "session.permissions_changed" {
			return
		}
		if kind == "session.start" {
			data.Set("sessionId", encode.Value(id))
			data.Set("startTime", encode.Value(now))
		}
		if draft.Dir != draft.Parent.CWD && (kind == "session.start" || kind == "session.resume") {
			data.Set("context", encode.Value(map[string]string{"cwd": draft.Dir}))
		}
		event.Set("parentId", previous)
		lines.Copy(event)
		ids.Reset()
		previous = ids.NewString(decode.Str(event, "id"))
	})
	notice := encode.Value(map[string]string{"type": "session.info", "id": uuid.NewString(), "timestamp": now})
	notice.Set("parentId", previous)
	notice.Set("data", encode.Value(map[string]string{"infoType": "fork", "message": fmt.Sprintf("Forked from (%s) as (%s).", draft.Parent.ID, id)}))
	lines.Copy(notice)
	return err
}

// open passes on the parent's level by flag, since the new session's events hold none.
func (h Harness) open(draft harness.NewSession, id string) (harness.Made, error) {
	draft.Permissions, draft.Parent.Mode = cmp.Or(draft.Permissions, h.Level(draft.Parent.Mode)), ""
	return draft.Open(h, id, "")
}

type importHeader struct {
	Type       string            `json:"type"`
	Version    int               `json:"version"`
	ExternalID string            `json:"externalId"`
	CreatedAt  string            `json:"createdAt"`
	Source     map[string]string `json:"source"`
}

type importMessage struct {
	Type      string        `json:"type"`
	ID        string        `json:"id"`
	Timestamp string        `json:"timestamp"`
	Role      string        `json:"role"`
	Content   []encode.Text `json:"content"`
}

// Write implements harness.Writer, through Copilot's import.
func (h Harness) Write(ctx context.Context, draft harness.NewSession, messages []session.Said) (harness.Made, error) {
	now := encode.Time(draft.Now)
	fill := func(lines *encode.Lines) {
		lines.Add(importHeader{"session", 1, uuid.NewString(), now, map[string]string{"application": "skein"}})
		for i, said := range session.Flatten(messages) {
			lines.Add(importMessage{"message", strconv.Itoa(i + 1), now, said.Role(), []encode.Text{{Type: "text", Text: said.Text}}})
		}
	}
	var imported struct{ SessionID, Message string }
	err := encode.Lend("skein-*.jsonl", fill, func(path string) error {
		c := command(draft.Root(h), harness.Options{Env: draft.Env, Dir: draft.Dir}, "sessions", "import", path, "--output", "json", "--working-directory", draft.Dir)
		if draft.Name != "" {
			c.Add("--name=" + draft.Name)
		}
		printed, err := c.Output(ctx, draft.Env, "")
		if json.Unmarshal([]byte(printed), &imported) != nil || imported.SessionID == "" {
			return cmp.Or(err, c.Failure(ctx, errors.New("it imported no session"), printed))
		}
		return err
	})
	if err != nil {
		return harness.Made{}, err
	}
	draft.Model = cmp.Or(draft.Model, draft.Parent.Model)
	return h.open(draft, imported.SessionID)
}

// Window implements harness.Writer.
func (Harness) Window(string) int64 { return 128_000 }

// Ask implements harness.Asker. An empty list of tools would mean all of them, so it names one that does not exist.
func (h Harness) Ask(ctx context.Context, draft harness.NewSession) (harness.Answer, error) {
	id := draft.SessionID()
	c := command(draft.Root(h), harness.Options{Env: draft.Env, Dir: draft.Dir, Model: draft.Model},
		"--silent", "--session-id="+id, "--available-tools=skein_none", "--disable-builtin-mcps", "--no-custom-instructions")
	text, err := c.Output(ctx, draft.Env, draft.Prompt)
	return harness.Answer{Text: text, Left: id}, err
}
