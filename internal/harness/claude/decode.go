package claude

import (
	"cmp"
	"strconv"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// transcript decodes the records of one file. The file's name is the session's
// id: records that were copied from another session may still carry that one's.
type transcript struct {
	id, path string
	helper   bool
}

func (t transcript) line(d *decode.Decoder, v *decode.Value) bool {
	kind := decode.Str(v, "type")
	switch kind {
	case "custom-title":
		d.Facts.Name = d.Text(v, "customTitle")
		d.Facts.ResetName = d.Facts.Name == ""
	case "ai-title":
		d.Facts.Title = d.Text(v, "aiTitle")
	case "summary":
		d.Facts.Title, d.Facts.TitleEntry = d.Text(v, "summary"), cmp.Or(decode.Str(v, "leafUuid"), "?")
	case "permission-mode":
		d.Facts.Mode = decode.Str(v, "permissionMode")
	case "cost-state":
		bill(d, v)
		return true
	case "relocated":
		d.Facts.CWD = d.Text(v, "relocatedCwd")
	case "last-prompt":
		if d.Op, d.ID = session.Switch, decode.Str(v, "leafUuid"); v.GetBool("explicit") {
			d.Op = session.CutAfter
		}
	default:
		if !v.Exists("uuid") && kind != "user" && kind != "assistant" {
			if v.Exists("message", "role") && !strings.HasPrefix(kind, "api-request") {
				d.Unknown("Claude Code record", kind, v)
				d.Emit()
			}
			// A file of new bookkeeping is only empty. One of nothing but speech in a new shape is not.
			return kind != "" && !v.Exists("role") && !v.Exists("message") && !v.Exists("text")
		}
		t.node(d, v, kind)
	}
	d.Emit()
	return true
}

// node decodes a record of the tree. Unknown types keep their place, so that the chain stays whole.
func (t transcript) node(d *decode.Decoder, v *decode.Value, kind string) {
	d.ID, d.Time = decode.Str(v, "uuid"), decode.Time(v, "timestamp")
	if d.ID == "" {
		d.ID = d.MintID(t.id, uint64(d.At()))
	}
	switch {
	case v.GetBool("isSidechain") && !t.helper:
		d.Op, d.Agent = session.Aside, cmp.Or(decode.Str(v, "agentId"), "subagent")
	case kind == "progress": // hangs off a call, and must not become the leaf
		d.Op = session.Aside
	case kind == "system" && closesTurn(decode.Str(v, "subtype")):
	case v.Exists("parentUuid"):
		d.Op, d.Parent = session.Attach, cmp.Or(decode.Str(v, "parentUuid"), decode.Str(v, "logicalParentUuid"))
	}
	switch kind {
	case "user":
		user(d, v)
		mendCaveat(d, v)
		t.addSpilled(d)
	case "assistant":
		assistant(d, v)
	case "attachment":
		attachment(d, v)
	case "system":
		system(d, v)
	default:
		d.Unknown("Claude Code record", kind, v)
	}
	if d.Op == session.Aside {
		d.Facts = session.Facts{}
		return
	}
	t.facts(d, v)
}

// closesTurn recognises the notes that Claude Code writes late, often with a parent from before
// the reply. No rewind begins with one, so they follow the leaf and the reply is not abandoned.
func closesTurn(subtype string) bool {
	return subtype == "stop_hook_summary" || subtype == "turn_duration" || subtype == "api_error"
}

func (t transcript) facts(d *decode.Decoder, v *decode.Value) {
	f := &d.Facts
	f.StartCWD, f.Mode = d.Text(v, "cwd"), decode.Str(v, "permissionMode")
	if branch := d.Text(v, "gitBranch"); branch != "HEAD" { // HEAD stands for "no repository"
		f.Branch = branch
	}
	if t.helper {
		f.Helper, f.Owner = true, decode.Str(v, "sessionId")
		return
	}
	f.Copyable = true
	for _, origin := range [...]string{decode.Str(v, "forkedFrom", "sessionId"), decode.Str(v, "requestSessionId"), decode.Str(v, "sessionId")} {
		if origin != "" && origin != t.id {
			f.Parent, f.Inherited = origin, true
			break
		}
	}
}

func assistant(d *decode.Decoder, v *decode.Value) {
	message := v.Get("message")
	content, model := message.Get("content"), decode.Str(message, "model")
	switch {
	case v.GetBool("isApiErrorMessage"):
		d.AddText(session.Failure, content)
		return
	case model == "<synthetic>":
		synthetic(d, d.Content(content))
		return
	case content == nil:
		d.Facts.Unknown = "a Claude Code reply without content"
	}
	d.Model, d.Facts.Model, d.Request, d.Stop = model, model, decode.Str(message, "id"), decode.Str(message, "stop_reason")
	usage := message.Get("usage")
	d.Usage.Tokens = session.Tokens{
		Input: usage.GetInt64("input_tokens"), Output: usage.GetInt64("output_tokens"),
		CacheRead: usage.GetInt64("cache_read_input_tokens"), CacheWrite: usage.GetInt64("cache_creation_input_tokens"),
	}
	if decode.Str(content) != "" {
		d.AddText(session.Reply, content)
	}
	for _, block := range content.GetArray() {
		switch kind := decode.Str(block, "type"); kind {
		case "text":
			d.AddText(session.Reply, block.Get("text"))
		case "thinking", "redacted_thinking":
			d.AddText(session.Thinking, block.Get("thinking"))
		case "tool_use", "server_tool_use", "mcp_tool_use":
			toolUse(d, block)
		default:
			if strings.HasSuffix(kind, "_tool_result") {
				serverResult(d, block)
			} else {
				d.Unknown("Claude Code block", kind, block)
			}
		}
	}
}

// synthetic sorts a reply that Claude Code made up itself. That is also how it keeps one that was interrupted.
func synthetic(d *decode.Decoder, text string) {
	switch {
	case text == "", text == "No response requested.", text == "(no content)":
		d.Add(session.Injected, text)
	case decode.Opens(text, "API Error", "Claude AI usage limit reached", "Prompt is too long", "Invalid API key"):
		d.Add(session.Failure, text)
	default:
		d.Add(session.Reply, text)
	}
}

func toolUse(d *decode.Decoder, block *decode.Value) {
	name, input := decode.Str(block, "name"), block.Get("input")
	call := d.AddCall(name, decode.Str(block, "id"), input)
	switch name {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		call.Files = decode.Paths(cmp.Or(d.Text(input, "file_path"), d.Text(input, "notebook_path")))
	}
}

func attachment(d *decode.Decoder, v *decode.Value) {
	body := v.Get("attachment")
	switch decode.Str(body, "type") {
	case "queued_command": // typed while the agent was busy; there is no user record for it
		userContent(d, body.Get("prompt"), authorOf(body))
	case "prompt_snapshot":
		d.AddText(session.System, body.Get("systemPrompt"))
		if tools := body.Get("tools"); tools != nil {
			d.AddValues(session.System, tools).Tool = "tools"
		}
	default:
		if rendered := v.Get("rendered"); rendered != nil {
			d.AddValues(session.Injected, rendered)
		}
	}
}

func system(d *decode.Decoder, v *decode.Value) {
	switch decode.Str(v, "subtype") {
	case "local_command":
		if command, ok := slashCommand(d.Text(v, "content")); ok {
			d.Add(session.Command, command)
		}
	case "away_summary": // the model's recap, for a person who comes back
		d.AddText(session.Reply, v.Get("content")).Echo = true
	case "api_error":
		d.AddValues(session.Failure, cmp.Or(v.Get("error", "message"), v.Get("error", "error"), v.Get("error")))
	}
}

// bill decodes the running cost that is written at each exit. A resume or a fork goes on from it.
func bill(d *decode.Decoder, v *decode.Value) {
	run, models := strconv.FormatInt(v.GetInt64("startTime"), 10), v.GetObject("modelUsage")
	emit := func(model string, dollars float64) {
		d.Facts.Bill = session.Bill{Run: run, Model: model, Dollars: dollars}
		d.Emit()
	}
	if models == nil || models.Len() == 0 {
		emit("", v.GetFloat64("totalCostUSD"))
		return
	}
	models.Visit(func(model []byte, usage *decode.Value) { emit(string(model), usage.GetFloat64("costUSD")) })
}
