package gemini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
	"skein/internal/safefile"
	"skein/internal/session"
)

type newHeader struct {
	SessionID   string `json:"sessionId"`
	ProjectHash string `json:"projectHash"`
	StartTime   string `json:"startTime"`
	LastUpdated string `json:"lastUpdated"`
	Kind        string `json:"kind"`
	Summary     string `json:"summary,omitempty"`
}

type newMessage struct {
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	Type      string `json:"type"`
	Content   string `json:"content"`
	Model     string `json:"model,omitempty"`
}

// Write implements harness.Writer.
func (h Harness) Write(_ context.Context, draft harness.NewSession, messages []session.Said) (harness.Made, error) {
	return h.store(draft, func(lines *encode.Lines) error {
		lines.AddEach(session.Flatten(messages), func(lines *encode.Lines, said session.Said) {
			m := newMessage{ID: uuid.NewString(), Timestamp: encode.Time(draft.Now), Type: "user", Content: said.Text}
			if said.Kind == session.Reply {
				m.Type, m.Model = "gemini", cmp.Or(draft.Model, draft.Parent.Model)
			} else if decode.Opens(said.Text, "/", "?") { // Gemini would take it for a command, and drop it
				m.Content = "> " + said.Text
			}
			lines.Add(m)
		})
		return nil
	})
}

// store files a session, whose messages fill adds, under the draft's folder.
func (h Harness) store(draft harness.NewSession, fill func(*encode.Lines) error) (harness.Made, error) {
	dir, err := filepath.EvalSymlinks(draft.Dir)
	if err != nil {
		return harness.Made{}, err
	}
	project, err := projectOf(draft.Root(h), dir)
	if err != nil {
		return harness.Made{}, err
	}
	id, now := draft.SessionID(), encode.Time(draft.Now)
	path := filepath.Join(project, "chats", fmt.Sprintf("session-%s-%.8s.jsonl", draft.Now.UTC().Format("2006-01-02T15-04"), id))
	err = encode.Create(path, func(lines *encode.Lines) error {
		lines.Add(newHeader{id, session.FolderHash(dir), now, now, "main", draft.Name})
		return fill(lines)
	})
	if err != nil {
		return harness.Made{}, err
	}
	return draft.Open(h, id, path)
}

// projectOf returns the folder that holds a working directory's sessions. A new
// one is claimed with a marker, from which Gemini completes its own registry.
func projectOf(root, dir string) (string, error) {
	base, registered := filepath.Join(root, "tmp"), registeredFolders(root)
	projects, _ := os.ReadDir(base) // absent until Gemini's first run
	found := ""
	for _, project := range projects {
		if markedFolder(filepath.Join(base, project.Name())) == dir && (found == "" || registered[project.Name()] == dir) {
			found = project.Name()
		}
	}
	if found != "" {
		return filepath.Join(base, found), nil
	}
	words := strings.Fields(encode.Spell(strings.ToLower(filepath.Base(dir)), ' ', ""))
	stem := cmp.Or(strings.Join(words, "-"), "project")
	for n, slug := 1, stem; ; n, slug = n+1, fmt.Sprintf("%s-%d", stem, n) {
		if cmp.Or(registered[slug], dir) != dir {
			continue
		}
		if err := safefile.Create(filepath.Join(base, slug, markerFile), []byte(dir)); !errors.Is(err, fs.ErrExist) {
			return filepath.Join(base, slug), err
		}
	}
}

// Window implements harness.Writer.
func (Harness) Window(string) int64 { return 1_048_576 }
