package corpus

import (
	"errors"
	"strings"
)

type claudeRecord struct {
	Parent        *string        `json:"parentUuid"`
	LogicalParent string         `json:"logicalParentUuid,omitempty"`
	Sidechain     bool           `json:"isSidechain"`
	Agent         string         `json:"agentId,omitempty"`
	Type          string         `json:"type"`
	Subtype       string         `json:"subtype,omitempty"`
	Message       *claudeMessage `json:"message,omitempty"`
	Summary       bool           `json:"isCompactSummary,omitempty"`
	Request       string         `json:"requestId,omitempty"`
	UUID          string         `json:"uuid"`
	Timestamp     string         `json:"timestamp"`
	Origin        *claudeOrigin  `json:"origin,omitempty"`
	Source        string         `json:"promptSource,omitempty"`
	Result        *claudeResult  `json:"toolUseResult,omitempty"`
	UserType      string         `json:"userType"`
	Entrypoint    string         `json:"entrypoint"`
	CWD           string         `json:"cwd"`
	Session       string         `json:"sessionId"`
	Version       string         `json:"version"`
	Branch        string         `json:"gitBranch"`
	ForkedFrom    *claudeFork    `json:"forkedFrom,omitempty"`
}

type claudeOrigin struct {
	Kind string `json:"kind"`
}

type claudeFork struct {
	Session string `json:"sessionId"`
	Message string `json:"messageUuid"`
}

type claudeMessage struct {
	ID      string       `json:"id,omitempty"`
	Role    string       `json:"role"`
	Model   string       `json:"model,omitempty"`
	Content any          `json:"content"` // a string or []claudeBlock
	Usage   *claudeUsage `json:"usage,omitempty"`
}

type claudeUsage struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
}

type claudeBlock struct {
	Call      string     `json:"tool_use_id,omitempty"`
	Type      string     `json:"type"`
	Text      string     `json:"text,omitempty"`
	Thinking  *string    `json:"thinking,omitempty"`
	Signature string     `json:"signature,omitempty"`
	ID        string     `json:"id,omitempty"`
	Name      string     `json:"name,omitempty"`
	Input     *arguments `json:"input,omitempty"`
	Content   string     `json:"content,omitempty"`
}

// claudeResult is the second copy of a tool's output.
type claudeResult struct {
	Type    string        `json:"type,omitempty"`
	Path    string        `json:"filePath,omitempty"`
	Content string        `json:"content,omitempty"`
	File    *claudeResult `json:"file,omitempty"`
	Stdout  string        `json:"stdout,omitempty"`
}

// claudeNote is a record outside the tree.
type claudeNote struct {
	Type    string `json:"type"`
	Title   string `json:"aiTitle,omitempty"`
	Prompt  string `json:"lastPrompt,omitempty"`
	Leaf    string `json:"leafUuid,omitempty"`
	Mode    string `json:"permissionMode,omitempty"`
	Session string `json:"sessionId"`
}

type claudeWriter struct {
	transcript
	chat        *chat
	leaf, agent string
	copying     bool // the parent's records into a fork
}

// claudeStem is the path of a chat below the Claude folder, without the extension.
func claudeStem(c *chat) string {
	return "projects/" + strings.ReplaceAll(c.CWD, "/", "-") + "/" + c.ID
}

func writeClaude(h *home, c *chat) error {
	stem := ".claude/" + claudeStem(c)
	w := &claudeWriter{transcript: newTranscript(c), chat: c}
	w.line(claudeNote{Type: "permission-mode", Mode: "default", Session: c.ID})
	for i, t := range c.turns {
		w.copying = i < c.inherited
		if leaf := w.leaf; t.abandoned != nil {
			w.turn(t.abandoned)
			w.leaf = leaf
		}
		if leaf := w.leaf; t.summary != "" {
			w.leaf = ""
			w.add(claudeRecord{Type: "system", Subtype: "compact_boundary", LogicalParent: leaf})
			w.add(claudeRecord{Type: "user", Summary: true, Message: &claudeMessage{Role: "user", Content: t.summary}})
		}
		w.turn(&t)
		if i == 0 && c.serial%2 == 0 {
			w.line(claudeNote{Type: "ai-title", Title: c.title, Session: c.ID})
		}
		if t.subagent != nil {
			sub := &claudeWriter{chat: c, agent: "a" + w.hex(16)}
			sub.turn(t.subagent)
			name := stem + "/subagents/agent-" + sub.agent
			meta := `{"agentType":"general-purpose","description":"Look into it"}`
			if err := errors.Join(sub.save(h, name+".jsonl"), h.add(name+".meta.json", []byte(meta), sub.now)); err != nil {
				return err
			}
		}
	}
	w.line(claudeNote{Type: "last-prompt", Prompt: c.turns[len(c.turns)-1].prompt, Leaf: w.leaf, Session: c.ID})
	return w.save(h, stem+".jsonl")
}

func (w *claudeWriter) add(r claudeRecord) {
	r.Parent, r.UUID, r.Timestamp = nullable(w.leaf), w.uuid(), w.stamp()
	r.Sidechain, r.Agent = w.agent != "", w.agent
	r.UserType, r.Entrypoint, r.Version = "external", "cli", "2.1.358"
	r.CWD, r.Session, r.Branch = w.chat.CWD, w.chat.ID, w.chat.branch
	if w.copying {
		r.ForkedFrom = &claudeFork{w.chat.Parent, r.UUID}
	}
	w.leaf = r.UUID
	w.line(r)
}

// answer writes one record for each block, all with the same message id and usage.
func (w *claudeWriter) answer(blocks ...claudeBlock) {
	id := w.hex(24)
	for _, block := range blocks {
		w.add(claudeRecord{Type: "assistant", Request: "req_" + id, Message: &claudeMessage{ID: "msg_" + id, Role: "assistant",
			Model: "claude-sonnet-4-5", Content: []claudeBlock{block}, Usage: &claudeUsage{12, 900, 40_000, 200}}})
	}
}

func (w *claudeWriter) turn(t *turn) {
	w.begin(t)
	prompt := claudeRecord{Type: "user", Message: &claudeMessage{Role: "user", Content: t.prompt}}
	if w.agent == "" {
		prompt.Origin, prompt.Source = &claudeOrigin{"human"}, "typed"
	}
	w.add(prompt)
	for _, s := range t.steps {
		blocks := []claudeBlock{{Type: "thinking", Thinking: new(""), Signature: s.signature}}
		if s.remark != "" {
			blocks = append(blocks, claudeBlock{Type: "text", Text: s.remark})
		}
		call := "toolu_" + w.hex(24)
		w.answer(append(blocks, claudeBlock{Type: "tool_use", ID: call, Name: toolNames{"Read", "Write", "Bash"}[s.tool],
			Input: s.arguments(arguments{SnakePath: s.path})})...)
		again := [...]claudeResult{
			read:  {Type: "text", File: &claudeResult{Path: s.path, Content: s.output}},
			edit:  {Type: "create", Path: s.path, Content: s.input},
			shell: {Stdout: s.output},
		}[s.tool]
		w.add(claudeRecord{Type: "user", Result: &again,
			Message: &claudeMessage{Role: "user", Content: []claudeBlock{{Call: call, Type: "tool_result", Content: s.output}}}})
	}
	w.answer(claudeBlock{Type: "text", Text: t.reply})
}
