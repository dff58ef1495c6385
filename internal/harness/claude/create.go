package claude

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/google/uuid"

	"skein/internal/harness"
	"skein/internal/harness/encode"
	"skein/internal/session"
)

type treeRecord struct {
	Type       string      `json:"type"`
	UUID       string      `json:"uuid"`
	ParentUUID *string     `json:"parentUuid"`
	SessionID  string      `json:"sessionId"`
	Timestamp  string      `json:"timestamp"`
	CWD        string      `json:"cwd"`
	Source     string      `json:"promptSource,omitempty"`
	Message    treeMessage `json:"message"`
}

type treeMessage struct {
	ID      string        `json:"id,omitempty"`
	Role    string        `json:"role"`
	Model   string        `json:"model,omitempty"`
	Content []encode.Text `json:"content"`
}

// Write implements harness.Writer.
func (h Harness) Write(_ context.Context, draft harness.NewSession, messages []session.Said) (harness.Made, error) {
	var previous *string
	id := draft.SessionID()
	return h.store(draft, id, func(lines *encode.Lines) error {
		for _, said := range session.Flatten(messages) {
			record := treeRecord{
				Type: said.Role(), UUID: uuid.NewString(), ParentUUID: previous, SessionID: id, Timestamp: encode.Time(draft.Now), CWD: draft.Dir,
				Message: treeMessage{Role: said.Role(), Content: []encode.Text{{Type: "text", Text: said.Text}}},
			}
			if said.Kind == session.Reply {
				record.Message.ID, record.Message.Model = "msg_"+record.UUID, cmp.Or(draft.Model, draft.Parent.Model)
			} else {
				record.Source = "typed"
			}
			lines.Add(record)
			previous = &record.UUID
		}
		return nil
	})
}

// store files the records that fill adds, with the name and the mode, under the draft's folder.
func (h Harness) store(draft harness.NewSession, id string, fill func(*encode.Lines) error) (harness.Made, error) {
	type setting struct {
		Type      string `json:"type"`
		Title     string `json:"customTitle,omitempty"`
		Mode      string `json:"permissionMode,omitempty"`
		SessionID string `json:"sessionId"`
	}
	dir, err := filepath.EvalSymlinks(draft.Dir)
	if err != nil {
		return harness.Made{}, err
	}
	path := filepath.Join(draft.Root(h), "projects", projectFolder(dir), id+".jsonl")
	err = encode.Create(path, func(lines *encode.Lines) error {
		err := fill(lines)
		if draft.Name != "" {
			lines.Add(setting{Type: "custom-title", Title: draft.Name, SessionID: id})
		}
		lines.Add(setting{Type: "permission-mode", Mode: permissionMode(draft.Parent.Mode, draft.Permissions), SessionID: id})
		return err
	})
	if err != nil {
		return harness.Made{}, err
	}
	return draft.Open(h, id, path)
}

// projectFolder names the folder that holds a working directory's sessions. Claude Code counts in UTF-16.
func projectFolder(dir string) string {
	const longest = 200
	var name strings.Builder
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		name.WriteString(encode.Spell(string(rune(unit)), '-', ""))
	}
	if name.Len() <= longest {
		return name.String()
	}
	return name.String()[:longest] + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// Window implements harness.Writer.
func (Harness) Window(model string) int64 {
	if strings.HasSuffix(model, "[1m]") {
		return 1_000_000
	}
	return 200_000
}
