package corpus

import "strings"

type piHeader struct {
	Type      string `json:"type"`
	Version   int    `json:"version"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	CWD       string `json:"cwd"`
	Parent    string `json:"parentSession,omitempty"`
}

type piEntry struct {
	Type      string     `json:"type"`
	ID        string     `json:"id"`
	Parent    *string    `json:"parentId"`
	Timestamp string     `json:"timestamp"`
	Message   *piMessage `json:"message,omitempty"`
	Name      string     `json:"name,omitempty"`
	Summary   string     `json:"summary,omitempty"`
	FirstKept string     `json:"firstKeptEntryId,omitempty"`
}

type piMessage struct {
	Role     string    `json:"role"`
	Content  []piBlock `json:"content"`
	Call     string    `json:"toolCallId,omitempty"`
	Tool     string    `json:"toolName,omitempty"`
	Provider string    `json:"provider,omitempty"`
	Model    string    `json:"model,omitempty"`
	Usage    *piUsage  `json:"usage,omitempty"`
	Stop     string    `json:"stopReason,omitempty"`
}

type piUsage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cacheRead"`
	CacheWrite int `json:"cacheWrite"`
}

type piBlock struct {
	Type      string     `json:"type"`
	Text      string     `json:"text,omitempty"`
	Thinking  string     `json:"thinking,omitempty"`
	Signature string     `json:"thinkingSignature,omitempty"`
	ID        string     `json:"id,omitempty"`
	Name      string     `json:"name,omitempty"`
	Arguments *arguments `json:"arguments,omitempty"`
}

type piWriter struct {
	transcript
	leaf  string
	taken map[string]bool // eight digits collide in a long session, and pi then draws again
}

func writePi(h *home, c *chat) error {
	w := &piWriter{transcript: newTranscript(c), taken: map[string]bool{}}
	header := piHeader{Type: "session", Version: 3, ID: c.ID, Timestamp: iso(c.start), CWD: c.CWD}
	if c.parent != nil {
		header.Parent = h.path(c.parent.file)
		w.transcript = newTranscript(c.parent) // the system prompt is inherited too
	}
	w.line(header)
	w.say(piMessage{Role: "system"}, systemPrompt(5000))
	for _, t := range c.turns {
		if leaf := w.leaf; t.abandoned != nil {
			w.turn(t.abandoned)
			w.leaf = leaf
		}
		if t.summary != "" {
			w.add(piEntry{Type: "compaction", Summary: t.summary, FirstKept: w.leaf})
		}
		w.turn(&t)
	}
	if c.serial%4 == 1 {
		w.add(piEntry{Type: "session_info", Name: c.title})
	}
	c.file = ".pi/agent/sessions/-" + strings.ReplaceAll(c.CWD, "/", "-") + "--/" + c.start.Format("2006-01-02T15-04-05") + "-000Z_" + c.ID + ".jsonl"
	return w.save(h, c.file)
}

func (w *piWriter) add(e piEntry) {
	for e.ID == "" || w.taken[e.ID] {
		e.ID = w.hex(8)
	}
	e.Parent, e.Timestamp = nullable(w.leaf), w.stamp()
	w.leaf, w.taken[e.ID] = e.ID, true
	w.line(e)
}

func (w *piWriter) say(m piMessage, text string) {
	m.Content = []piBlock{{Type: "text", Text: text}}
	w.add(piEntry{Type: "message", Message: &m})
}

func (w *piWriter) turn(t *turn) {
	w.begin(t)
	w.say(piMessage{Role: "user"}, t.prompt)
	reply := piMessage{Role: "assistant", Provider: "anthropic", Model: "claude-sonnet-4-5", Usage: &piUsage{12, 200, 40_000, 900}, Stop: "stop"}
	for _, s := range t.steps {
		call := piBlock{Type: "toolCall", ID: "toolu_" + w.hex(24), Name: toolNames{"read", "write", "bash"}[s.tool], Arguments: s.arguments(arguments{Path: s.path})}
		request := reply
		request.Stop, request.Content = "toolUse", []piBlock{{Type: "thinking", Thinking: s.remark, Signature: s.signature}, call}
		w.add(piEntry{Type: "message", Message: &request})
		w.say(piMessage{Role: "toolResult", Call: call.ID, Tool: call.Name}, s.output)
	}
	w.say(reply, t.reply)
}
