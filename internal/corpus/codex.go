package corpus

import (
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
)

type codexWriter struct {
	transcript
	chat              *chat
	name              string
	paginated         bool
	ordinal, requests int
}

// writeCodex alternates between the paginated and the legacy format, and compresses one session in eight.
func writeCodex(h *home, c *chat) error {
	w := &codexWriter{transcript: newTranscript(c), chat: c, paginated: c.serial%2 == 0}
	meta := codexMeta{ID: c.ID, ForkedFrom: c.Parent, Source: "cli", ThreadSource: "user"}
	turns := c.turns
	if c.parent != nil && w.paginated {
		meta.Base, turns = &c.parent.ends[c.inherited-1], turns[c.inherited:]
	}
	w.open(meta, c.ID)
	if meta.Base == nil {
		w.say("user", "<environment_context>\n  <cwd>"+c.CWD+"</cwd>\n</environment_context>")
	}
	for i, t := range turns {
		if t.abandoned != nil {
			w.turn(t.abandoned)
			if !w.paginated {
				w.event(codexPayload{Type: "thread_rolled_back", Turns: 1})
			} else {
				if err := w.store(h); err != nil {
					return err
				}
				meta.Base = &c.ends[i-1]
				w.open(meta, c.ID+"_"+w.uuidAt(w.now))
			}
		}
		if t.summary != "" {
			w.add("compacted", codexPayload{Message: t.summary, Replacement: []codexPayload{codexMessage("user", turns[i-1].prompt)}})
		}
		w.turn(&t)
		c.ends = append(c.ends, codexBase{c.ID, w.ordinal, w.buf.Len()})
		if t.subagent != nil {
			if err := w.delegate(h, t.subagent); err != nil {
				return err
			}
		}
	}
	if c.serial%3 == 0 {
		if err := h.add(".codex/session_index.jsonl", []byte(encode(codexName{c.ID, c.title, iso(w.now)})+"\n"), w.now); err != nil {
			return err
		}
	}
	return w.store(h)
}

func (w *codexWriter) delegate(h *home, t *turn) error {
	sub := &codexWriter{chat: w.chat, paginated: w.paginated}
	sub.begin(t)
	var spawn codexSpawn
	spawn.Subagent.Spawn.Parent = w.chat.ID
	id := w.uuidAt(t.at)
	sub.open(codexMeta{ID: id, ParentThread: w.chat.ID, Source: spawn, ThreadSource: "subagent"}, id)
	sub.turn(t)
	return sub.store(h)
}

// open starts a rollout file.
func (w *codexWriter) open(meta codexMeta, fileID string) {
	w.buf.Reset()
	w.name = ".codex/sessions/" + w.now.Format("2006/01/02/rollout-2006-01-02T15-04-05-") + fileID + ".jsonl"
	meta.Root, meta.Timestamp, meta.CWD, meta.Git.Branch = w.chat.ID, w.now.Format(time.RFC3339), w.chat.CWD, w.chat.branch
	meta.Originator, meta.Version, meta.Provider, meta.HistoryMode = "codex-tui", "0.177.4", "openai", "legacy"
	meta.Instructions.Text = systemPrompt(20_000)
	if w.paginated {
		meta.HistoryMode = "paginated"
	}
	if meta.Base != nil {
		w.ordinal = meta.Base.Ordinal
	}
	w.add("session_meta", meta)
}

var compressor = sync.OnceValues(func() (*zstd.Encoder, error) { return zstd.NewWriter(nil) })

func (w *codexWriter) store(h *home) error {
	if n := w.chat.serial % 16; n != 0 && n != 3 {
		return w.save(h, w.name)
	}
	z, err := compressor()
	if err != nil {
		return err
	}
	return h.add(w.name+".zst", z.EncodeAll(w.buf.Bytes(), nil), w.now)
}

func (w *codexWriter) add(kind string, payload any) {
	line := codexLine{Timestamp: w.stamp(), Type: kind, Payload: payload}
	if w.paginated {
		line.Ordinal = new(w.ordinal)
	}
	w.ordinal++
	w.line(line)
}

func (w *codexWriter) event(p codexPayload) { w.add("event_msg", p) }

func (w *codexWriter) response(p codexPayload) { w.add("response_item", p) }

func (w *codexWriter) item(p codexPayload) {
	p.ID = w.uuidAt(w.now)
	w.event(codexPayload{Type: "item_completed", Item: &p})
}

func codexMessage(role, text string) codexPayload {
	block := textBlock{"output_text", text}
	if role == "user" {
		block.Type = "input_text"
	}
	return codexPayload{Type: "message", Role: role, Content: []textBlock{block}}
}

func (w *codexWriter) say(role, text string) { w.response(codexMessage(role, text)) }

func (w *codexWriter) turn(t *turn) {
	w.begin(t)
	context := codexContext{Turn: w.uuidAt(t.at), CWD: w.chat.CWD, Approval: "on-request", Model: "gpt-5-codex"}
	context.Sandbox.Type = "workspace-write"
	w.event(codexPayload{Type: "task_started", Turn: context.Turn})
	w.add("turn_context", context)
	w.say("user", t.prompt)
	if w.paginated {
		w.item(codexPayload{Type: "UserMessage", Content: []textBlock{{"text", t.prompt}}})
	} else {
		w.event(codexPayload{Type: "user_message", Message: t.prompt})
	}
	for _, s := range t.steps {
		w.step(s)
	}
	if w.paginated {
		w.item(codexPayload{Type: "AgentMessage", Content: []textBlock{{"Text", t.reply}}})
	} else {
		w.event(codexPayload{Type: "agent_message", Message: t.reply})
	}
	w.say("assistant", t.reply)
	w.event(codexPayload{Type: "task_complete", Turn: context.Turn, LastMessage: t.reply})
}

func (w *codexWriter) step(s step) {
	w.response(codexPayload{Type: "reasoning", Encrypted: s.signature})
	command := s.input
	if s.tool == read {
		command = "cat " + s.path
	}
	call := codexPayload{Type: "function_call", Name: "exec_command", Arguments: encode(codexCommand{command})}
	item := codexPayload{Type: "CommandExecution", Command: []string{"/bin/bash", "-lc", command}, Aggregated: s.output}
	if s.tool == edit {
		patch := "*** Begin Patch\n*** Add File: " + s.path + "\n+" + strings.ReplaceAll(s.input, "\n", "\n+") + "\n*** End Patch"
		call = codexPayload{Type: "custom_tool_call", Name: "apply_patch", Input: patch}
		item = codexPayload{Type: "FileChange", Changes: map[string]codexChange{s.path: {"add", s.input}}, Stdout: s.output}
	}
	if w.paginated { // in code mode every call is a script
		argument := call.Arguments
		if s.tool == edit {
			argument = encode(call.Input)
		}
		call = codexPayload{Type: "custom_tool_call", Name: "exec", Input: "text(await tools." + call.Name + "(" + argument + "))"}
	}
	call.Call, item.Status = "call_"+w.hex(24), "completed"
	w.response(call)
	if w.paginated {
		w.item(item)
	}
	w.response(codexPayload{Type: call.Type + "_output", Call: call.Call, Output: s.output})
	w.requests++
	usage := func(n int) codexUsage { return codexUsage{n * 40_000, n * 39_000, n * 200, n * 40_200} }
	w.event(codexPayload{Type: "token_count", Info: &codexTokens{usage(w.requests), usage(1)}})
}
