package corpus

import (
	"errors"
	"fmt"
)

type copilotEvent struct {
	Type      string      `json:"type"`
	Data      copilotData `json:"data"`
	Agent     string      `json:"agentId,omitempty"`
	ID        string      `json:"id"`
	Timestamp string      `json:"timestamp"`
	Parent    *string     `json:"parentId"`
}

type copilotData struct {
	Session     string          `json:"sessionId,omitempty"`
	Version     string          `json:"copilotVersion,omitempty"`
	Start       string          `json:"startTime,omitempty"`
	Context     *copilotContext `json:"context,omitempty"`
	MessageID   string          `json:"messageId,omitempty"`
	Model       string          `json:"model,omitempty"`
	Content     string          `json:"content,omitempty"`
	Transformed string          `json:"transformedContent,omitempty"`
	Detailed    string          `json:"detailedContent,omitempty"`
	Source      string          `json:"source,omitempty"`
	Reasoning   string          `json:"reasoningOpaque,omitempty"`
	Requests    []copilotData   `json:"toolRequests,omitempty"`
	Call        string          `json:"toolCallId,omitempty"`
	Name        string          `json:"name,omitempty"`
	Tool        string          `json:"toolName,omitempty"`
	Arguments   *arguments      `json:"arguments,omitempty"`
	Success     bool            `json:"success,omitempty"`
	Result      *copilotData    `json:"result,omitempty"`
	Edits       []arguments     `json:"fileEdits,omitempty"`
	Summary     string          `json:"summaryContent,omitempty"`
	InfoType    string          `json:"infoType,omitempty"`
	Message     string          `json:"message,omitempty"`
	AgentName   string          `json:"agentName,omitempty"`
}

type copilotContext struct {
	CWD    string `json:"cwd"`
	Branch string `json:"branch"`
}

type copilotWriter struct {
	transcript
	last, agent string
}

func writeCopilot(h *home, c *chat) error {
	w := &copilotWriter{transcript: newTranscript(c)}
	w.add("session.start", copilotData{Session: c.ID, Version: "1.0.102", Start: iso(c.start), Context: &copilotContext{c.CWD, c.branch}})
	w.add("system.message", copilotData{Content: systemPrompt(20_000)})
	for i, t := range c.turns {
		if c.parent != nil && i == c.inherited {
			w.now = c.start
			w.add("session.info", copilotData{InfoType: "fork", Message: fmt.Sprintf(`Forked from "before" (%s) as "after" (%s).`, c.Parent, c.ID)})
		}
		if t.summary != "" {
			w.add("session.compaction_start", copilotData{})
			w.add("session.compaction_complete", copilotData{Success: true, Summary: t.summary})
		}
		w.turn(&t)
	}
	folder := ".copilot/session-state/" + c.ID
	workspace := fmt.Sprintf("id: %s\ncwd: %s\nbranch: %s\nname: %s\ncreated_at: %s\nupdated_at: %s\n",
		c.ID, c.CWD, c.branch, encode(c.title), iso(c.start), iso(w.now))
	return errors.Join(w.save(h, folder+"/events.jsonl"), h.add(folder+"/workspace.yaml", []byte(workspace), w.now))
}

func (w *copilotWriter) add(kind string, data copilotData) {
	e := copilotEvent{kind, data, w.agent, w.uuid(), w.stamp(), nullable(w.last)}
	w.last = e.ID
	w.line(e)
}

func (w *copilotWriter) turn(t *turn) {
	const model = "claude-haiku-4.5"
	w.begin(t)
	prompt := copilotData{Content: t.prompt, Transformed: "<current_datetime>" + iso(t.at) + "</current_datetime>\n\n" + t.prompt}
	if w.agent != "" {
		prompt.Source = "agent-" + w.agent
	}
	w.add("user.message", prompt)
	if t.subagent != nil {
		w.agent = w.uuid()
		w.add("subagent.started", copilotData{AgentName: "general-purpose"})
		w.turn(t.subagent)
		w.add("subagent.completed", copilotData{AgentName: "general-purpose"})
		w.agent = ""
	}
	for _, s := range t.steps {
		call, name, args := "call_"+w.hex(24), toolNames{"view", "create", "bash"}[s.tool], s.arguments(arguments{Path: s.path})
		w.add("assistant.message", copilotData{MessageID: w.uuid(), Model: model, Content: s.remark, Reasoning: s.signature,
			Requests: []copilotData{{Call: call, Name: name, Arguments: args}}})
		w.add("tool.execution_start", copilotData{Call: call, Tool: name, Arguments: args})
		done := copilotData{Call: call, Success: true, Result: &copilotData{Content: s.output, Detailed: s.output}}
		if s.tool == edit {
			done.Edits = []arguments{{Path: s.path}}
		}
		w.add("tool.execution_complete", done)
	}
	w.add("assistant.message", copilotData{MessageID: w.uuid(), Model: model, Content: t.reply})
}
