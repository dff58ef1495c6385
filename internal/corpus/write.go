package corpus

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A home is the folder being filled.
type home struct {
	dir      string
	opencode *sql.DB
}

func (h *home) close() error {
	if h.opencode == nil {
		return nil
	}
	return h.opencode.Close()
}

func (h *home) path(name string) string { return filepath.Join(h.dir, filepath.FromSlash(name)) }

// open opens a file for appending, and makes its folder.
func (h *home) open(name string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(h.path(name)), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(h.path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// add appends to a file and dates it.
func (h *home) add(name string, data []byte, modified time.Time) error {
	f, err := h.open(name)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return os.Chtimes(f.Name(), modified, modified)
}

// tick is the time between two records.
const tick = time.Second

// A transcript is a JSON Lines file in the making, with the clock and the source of ids for its records.
type transcript struct {
	dice
	buf bytes.Buffer
	now time.Time
}

func newTranscript(c *chat) transcript {
	return transcript{dice: newDice(uint64(c.start.Unix())), now: c.start}
}

func (w *transcript) begin(t *turn) { w.dice, w.now = newDice(t.seed), t.at }

func (w *transcript) stamp() string {
	w.now = w.now.Add(tick)
	return iso(w.now)
}

func (w *transcript) line(record any) {
	e := json.NewEncoder(&w.buf)
	e.SetEscapeHTML(false)
	if err := e.Encode(record); err != nil {
		panic(err) // the records are this package's own plain structs
	}
}

func (w *transcript) save(h *home, name string) error { return h.add(name, w.buf.Bytes(), w.now) }

func iso(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func encode(v any) string {
	var w transcript
	w.line(v)
	return strings.TrimSuffix(w.buf.String(), "\n")
}

// nullable makes an empty id null in JSON.
func nullable(id string) *string {
	if id == "" {
		return nil
	}
	return &id
}

// systemPrompt stands for the instructions that some CLIs store with every session. Search must not find it.
func systemPrompt(bytes int) string {
	const sentence = "Placeholder boilerplate for a coding agent. "
	return strings.Repeat(sentence, bytes/len(sentence))
}

type textBlock struct {
	Type string `json:"type,omitempty"`
	Text string `json:"text"`
}

// toolNames is what a harness calls each tool.
type toolNames [3]string

// arguments are a tool call's input. Each harness has its own name for the path.
type arguments struct {
	Path      string `json:"path,omitempty"`
	SnakePath string `json:"file_path,omitempty"`
	CamelPath string `json:"filePath,omitempty"`
	Content   string `json:"content,omitempty"`
	Command   string `json:"command,omitempty"`
}

// arguments completes withPath, in which the caller has put the step's path.
func (s step) arguments(withPath arguments) *arguments {
	if s.tool == shell {
		return &arguments{Command: s.input}
	}
	withPath.Content = s.input
	return &withPath
}
