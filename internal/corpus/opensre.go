package corpus

type opensreHeader struct {
	Type    string `json:"type"`
	Version int    `json:"version"`
	ID      string `json:"id"`
	Created string `json:"created_at"`
	CWD     string `json:"cwd"`
}

type opensreEntry struct {
	ID          string       `json:"id"`
	Parent      *string      `json:"parent_id"`
	Timestamp   string       `json:"timestamp"`
	Type        string       `json:"type"`
	CustomType  string       `json:"custom_type,omitempty"`
	Kind        string       `json:"kind,omitempty"`
	SpanKind    string       `json:"span_kind,omitempty"`
	Name        string       `json:"name,omitempty"`
	Text        string       `json:"text,omitempty"`
	Role        string       `json:"role,omitempty"`
	Tool        string       `json:"tool,omitempty"`
	Call        string       `json:"tool_call_id,omitempty"`
	Arguments   *arguments   `json:"arguments,omitempty"`
	OK          bool         `json:"ok,omitempty"`
	Content     string       `json:"content,omitempty"`
	Metadata    *opensreMeta `json:"metadata,omitempty"`
	Attributes  *opensreMeta `json:"attributes,omitempty"`
	Summary     string       `json:"summary,omitempty"`
	Replacement [][2]string  `json:"replacement_messages,omitempty"`
}

type opensreMeta struct {
	Kind    string `json:"kind,omitempty"`
	Turn    string `json:"turn_id"`
	Message string `json:"message_id,omitempty"`
	Text    string `json:"text,omitempty"`
}

func writeOpenSRE(h *home, c *chat) error {
	const layout = "2006-01-02T15:04:05.000000-07:00"
	w, tip := newTranscript(c), ""
	add := func(e opensreEntry) {
		w.now = w.now.Add(tick)
		e.ID, e.Timestamp = w.hex(32), w.now.Format(layout)
		if e.SpanKind == "" { // spans stand outside the tree
			e.Parent, tip = nullable(tip), e.ID
		}
		w.line(e)
	}
	w.line(opensreHeader{"session", 2, c.ID, c.start.Format(layout), c.CWD})
	for i, t := range c.turns {
		if t.summary != "" {
			kept := c.turns[i-1]
			add(opensreEntry{Type: "compaction", Summary: t.summary, Replacement: [][2]string{{"user", kept.prompt}, {"assistant", kept.reply}}})
		}
		w.begin(&t)
		meta := &opensreMeta{Kind: "chat", Turn: w.hex(12)}
		add(opensreEntry{Type: "custom_message", CustomType: "turn_stub", Kind: "chat", Text: t.prompt})
		add(opensreEntry{Type: "message", Role: "user", Content: t.prompt, Metadata: meta})
		for _, s := range t.steps {
			name, call := toolNames{"read_file", "write_file", "shell_run"}[s.tool], "call_"+w.hex(24)
			add(opensreEntry{Type: "tool_call", Tool: name, Call: call, Arguments: s.arguments(arguments{Path: s.path})})
			add(opensreEntry{Type: "tool_result", Tool: name, Call: call, OK: true, Content: s.output})
		}
		add(opensreEntry{Type: "message", Role: "assistant", Content: t.reply, Metadata: meta})
		add(opensreEntry{Type: "trace_span", SpanKind: "decision", Name: "assistant_persisted", Attributes: &opensreMeta{Turn: meta.Turn, Message: tip, Text: t.reply}})
	}
	add(opensreEntry{Type: "leaf"})
	return w.save(h, ".opensre/sessions/"+c.ID+".jsonl")
}
