package corpus

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
)

type geminiMeta struct {
	Session string `json:"sessionId,omitempty"`
	Project string `json:"projectHash,omitempty"`
	Start   string `json:"startTime,omitempty"`
	Updated string `json:"lastUpdated,omitempty"`
	Kind    string `json:"kind,omitempty"`
	Summary string `json:"summary,omitempty"`
}

type geminiChange struct {
	Set      *geminiMeta  `json:"$set,omitempty"`
	RewindTo string       `json:"$rewindTo,omitempty"`
	Patch    *geminiPatch `json:"$patch,omitempty"`
}

type geminiPatch struct {
	Remove []string `json:"removeIds"`
}

type geminiMessage struct {
	ID        string        `json:"id"`
	Timestamp string        `json:"timestamp"`
	Type      string        `json:"type"`
	Content   any           `json:"content"` // a string, []textBlock or []geminiResult
	Tokens    *geminiTokens `json:"tokens,omitempty"`
	Model     string        `json:"model,omitempty"`
	Calls     []geminiCall  `json:"toolCalls,omitempty"`
}

type geminiTokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

type geminiCall struct {
	ID     string         `json:"id"`
	Name   string         `json:"name"`
	Args   *arguments     `json:"args"`
	Result []geminiResult `json:"result"`
	Status string         `json:"status"`
}

type geminiResult struct {
	Function struct {
		ID       string `json:"id"`
		Name     string `json:"name"`
		Response struct {
			Output string `json:"output"`
		} `json:"response"`
	} `json:"functionResponse"`
}

type geminiWriter struct {
	transcript
	ids []string
}

func writeGemini(h *home, c *chat) error {
	project := ".gemini/tmp/" + path.Base(c.CWD)
	w := &geminiWriter{transcript: newTranscript(c)}
	w.open(c, c.ID, "main")
	if c.parent != nil {
		notice := fmt.Sprint("import-", c.start.UnixMilli())
		w.line(geminiMessage{ID: notice, Timestamp: iso(c.start), Type: "info", Content: "Imported session from " + h.path(c.parent.file)})
		w.line(geminiChange{Patch: &geminiPatch{[]string{notice}}})
	}
	for i, t := range c.turns {
		if first := len(w.ids); t.abandoned != nil {
			w.turn(t.abandoned)
			w.line(geminiChange{RewindTo: w.ids[first]})
		}
		if t.summary != "" {
			w.compress(t.summary, &c.turns[i-1])
		}
		w.turn(&t)
		if t.subagent != nil {
			sub, id := &geminiWriter{}, w.uuid()
			sub.begin(t.subagent)
			sub.open(c, id, "subagent")
			sub.turn(t.subagent)
			if err := sub.save(h, project+"/chats/"+c.ID+"/"+id+".jsonl"); err != nil {
				return err
			}
		}
	}
	if c.serial%2 == 1 {
		w.line(geminiChange{Set: &geminiMeta{Summary: c.title}})
	}
	c.file = project + "/chats/session-" + c.start.Format("2006-01-02T15-04-") + c.ID[:8] + ".jsonl"
	if err := w.save(h, c.file); err != nil {
		return err
	}
	return os.WriteFile(h.path(project+"/.project_root"), []byte(c.CWD), 0o600)
}

func (w *geminiWriter) open(c *chat, id, kind string) {
	w.line(geminiMeta{Session: id, Project: fmt.Sprintf("%x", sha256.Sum256([]byte(c.CWD))), Start: iso(w.now), Updated: iso(w.now), Kind: kind})
}

// compress writes the snapshot and new copies of the kept turn, and removes all that came before.
func (w *geminiWriter) compress(summary string, kept *turn) {
	at := w.stamp()
	for i, text := range []string{"<state_snapshot>" + summary + "</state_snapshot>", "Understood.", kept.prompt, kept.reply} {
		w.line(geminiMessage{ID: w.uuid(), Timestamp: at, Type: []string{"user", "gemini"}[i%2], Content: []textBlock{{Text: text}}})
	}
	w.line(geminiChange{Patch: &geminiPatch{w.ids}})
}

func (w *geminiWriter) add(m geminiMessage) geminiMessage {
	m.ID, m.Timestamp = w.uuid(), w.stamp()
	w.ids = append(w.ids, m.ID)
	w.line(m)
	w.line(geminiChange{Set: &geminiMeta{Updated: m.Timestamp}})
	return m
}

func (w *geminiWriter) answer(text string) geminiMessage {
	return w.add(geminiMessage{Type: "gemini", Content: text, Model: "gemini-2.5-pro", Tokens: &geminiTokens{40_000, 200}})
}

func (w *geminiWriter) turn(t *turn) {
	w.begin(t)
	w.add(geminiMessage{Type: "user", Content: []textBlock{{Text: t.prompt}}})
	for _, s := range t.steps {
		name := toolNames{"read_file", "write_file", "run_shell_command"}[s.tool]
		result := make([]geminiResult, 1)
		f := &result[0].Function
		f.ID, f.Name, f.Response.Output = name+"-"+w.hex(12), name, s.output
		m := w.answer(s.remark)
		m.Calls = []geminiCall{{f.ID, name, s.arguments(arguments{SnakePath: s.path}), result, "success"}}
		w.line(m) // replaces the message of the same id
		w.add(geminiMessage{Type: "user", Content: result})
	}
	w.answer(t.reply)
}
