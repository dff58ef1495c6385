package copilot

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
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
