package copilot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/google/uuid"

	"skein/internal/harness"
	"skein/internal/harness/encode"
	"skein/internal/session"
)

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
