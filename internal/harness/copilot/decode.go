package copilot

import (
	"cmp"
	"fmt"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

const version = 1

// events decodes the transcript of the session with this id. The memo counts the
// calls that replies have listed and whose start events, which only repeat them, are still to come.
type events struct{ id string }

func (e events) line(d *decode.Decoder, v *decode.Value) bool {
	kind, data := decode.Str(v, "type"), v.Get("data")
	d.Time, d.Agent = decode.Time(v, "timestamp"), cmp.Or(decode.Str(v, "agentId"), decode.Str(data, "parentToolCallId"))
	switch kind {
	case "user.message":
		userMessage(d, data)
	case "assistant.message":
		assistantMessage(d, data)
	case "assistant.reasoning":
		d.AddText(session.Thinking, data.Get("content"))
	case "tool.execution_start":
		if d.Memo > 0 {
			d.Memo--
		} else {
			toolCall(d, decode.Str(data, "toolName"), data)
		}
	case "tool.execution_complete":
		toolResult(d, data)
	case "tool.user_requested":
		d.AddText(session.Shell, data.Get("arguments", "command")).Call = decode.Str(data, "toolCallId")
	case "permission.requested":
		request := data.Get("permissionRequest")
		d.AddText(session.Approval, cmp.Or(request.Get("fullCommandText"), request.Get("intention"))).Call = decode.Str(request, "toolCallId")
	case "system.message":
		d.AddText(session.System, data.Get("content"))
	case "system.notification":
		d.AddText(session.Message, data.Get("content"))
	case "abort":
		d.Add(session.Interrupt, "")
	case "assistant.fusion_phase_completed": // a draft by one of several models
		d.AddText(session.Thinking, data.Get("content"))
	default:
		if e.sessionEvent(d, kind, data); decode.Opens(kind, "user.", "assistant.", "tool.") {
			d.Unknown("Copilot CLI event", kind, data)
		}
	}
	if d.Agent != "" {
		d.Op, d.Facts = session.Aside, session.Facts{}
	}
	if len(d.Blocks) > 0 || d.Usage != (session.Usage{}) {
		if d.ID = decode.Str(v, "id"); d.ID == "" {
			d.ID = d.MintID(e.id, uint64(d.At()))
		}
	}
	if d.ID != "" || d.Facts != (session.Facts{}) {
		d.Emit()
	}
	return data != nil && kind != ""
}

func (e events) sessionEvent(d *decode.Decoder, kind string, data *decode.Value) {
	f := &d.Facts
	switch kind {
	case "session.start", "session.resume":
		f.Started, f.Model = decode.Time(data, "startTime"), d.Text(data, "selectedModel")
		f.CWD, f.Branch = d.Text(data, "context", "cwd"), d.Text(data, "context", "branch")
		if found := data.GetInt("version"); found > version {
			f.Unknown = fmt.Sprintf("Copilot CLI session version %d", found)
		}
	case "session.context_changed":
		f.CWD, f.Branch = d.Text(data, "cwd"), d.Text(data, "branch")
	case "session.model_change":
		f.Model = d.Text(data, "newModel")
		if previous := decode.Str(data, "previousModel"); previous != "" && previous != f.Model {
			d.Add(session.ModelChange, f.Model)
		}
	case "session.permissions_changed":
		if f.Mode = modeAsk; data.GetBool("allowAllPermissions") || decode.Str(data, "mode") == "allow-all" {
			f.Mode = modeAllowAll
		}
	case "session.usage_record":
		usage := data.Get("usage")
		d.Model, d.Usage.Tokens, f.Window = decode.Str(usage, "model"), tokens(usage), usage.GetInt64("maxPromptTokens")
	case "session.shutdown":
		data.GetObject("modelMetrics").Visit(func(_ []byte, model *decode.Value) { f.Total = f.Total.Plus(tokens(model.Get("usage"))) })
	case "session.compaction_complete":
		if summary := data.Get("summaryContent"); summary != nil {
			d.AddText(session.Compaction, summary)
		}
	case "session.handoff": // from a session on GitHub
		d.AddText(session.Context, data.Get("summary"))
	case "session.task_complete":
		d.AddText(session.Reply, data.Get("summary")).Echo = true
	case "session.error":
		d.AddText(session.Failure, data.Get("message"))
	case "session.info":
		if decode.Str(data, "infoType") == "fork" {
			f.Parent = forkParent(decode.Str(data, "message"), e.id)
		}
	}
}

func tokens(usage *decode.Value) session.Tokens {
	read, written := usage.GetInt64("cacheReadTokens"), usage.GetInt64("cacheWriteTokens")
	return session.Tokens{
		Input: max(usage.GetInt64("inputTokens")-read-written, 0), Output: usage.GetInt64("outputTokens"), CacheRead: read, CacheWrite: written,
	}
}

// forkParent reads `Forked from "NAME" (PARENT) … (CHILD).` Such notices are
// copied into later forks, so one counts only if it names this session as the child.
func forkParent(notice, child string) string {
	if !strings.HasPrefix(notice, "Forked from ") || !strings.Contains(notice, child) {
		return ""
	}
	const uuidLength = 36
	for word := range strings.FieldsSeq(notice) {
		if id := strings.Trim(word, "()."); len(id) == uuidLength && strings.Count(id, "-") == 4 && id != child {
			return id
		}
	}
	return ""
}

func userMessage(d *decode.Decoder, data *decode.Value) {
	text, source := d.Text(data, "content"), decode.Str(data, "source")
	attachments := data.GetArray("attachments")
	switch {
	case !data.Exists("content") && !data.Exists("transformedContent"):
		d.Facts.Unknown = "a Copilot CLI prompt without content"
	case data.GetBool("isAutopilotContinuation"), text == "" && len(attachments) == 0:
		d.AddText(session.Injected, data.Get("transformedContent"))
	case d.Agent != "", decode.Opens(source, "agent", "schedule-", "command-"):
		d.Add(session.Message, text)
	case source != "" && source != "user":
		d.Add(session.Injected, text)
	default:
		d.Add(session.Prompt, text)
		for range attachments {
			d.Add(session.Image, "")
		}
	}
}

func assistantMessage(d *decode.Decoder, data *decode.Value) {
	d.Model, d.Request = decode.Str(data, "model"), decode.Str(data, "messageId")
	d.Facts.Model = d.Model
	if data.Exists("reasoningText") || data.Exists("reasoningOpaque") {
		d.AddText(session.Thinking, data.Get("reasoningText"))
	}
	if text := d.Text(data, "content"); text != "" {
		d.Add(session.Reply, text)
	}
	for _, request := range data.GetArray("toolRequests") {
		d.Memo++
		toolCall(d, decode.Str(request, "name"), request)
	}
}

func toolCall(d *decode.Decoder, name string, v *decode.Value) {
	arguments := v.Get("arguments")
	block := d.AddCall(name, decode.Str(v, "toolCallId"), arguments)
	switch {
	case name == "edit", name == "create", name == "str_replace_editor" && decode.Str(arguments, "command") != "view":
		block.Files = decode.Paths(d.Text(arguments, "path"))
	case name == "apply_patch":
		block.Files = decode.PatchedFiles(d.Values(arguments))
	}
}

func toolResult(d *decode.Decoder, data *decode.Value) {
	failed := data.Exists("success") && !data.GetBool("success") || data.GetInt("shellExecution", "exitCode") != 0
	content := cmp.Or(data.Get("result", "content"), data.Get("error", "message"), data.Get("result"))
	block := d.AddResult(decode.Str(data, "toolCallId"), content, failed)
	if output, code := exitCode(block.Text); code == "0" {
		block.Text = output
	} else if code != "" {
		block.Failed = true
	}
	for _, edit := range data.GetArray("fileEdits") {
		block.Files = append(block.Files, decode.Paths(d.Text(edit, "path"))...)
	}
}

// exitCode parts a command's output from its last line, "<shellId: 0 completed with exit code 1>".
func exitCode(text string) (output, code string) {
	if !strings.HasSuffix(text, ">") {
		return text, ""
	}
	at := strings.LastIndexByte(text, '\n')
	if last := text[at+1:]; decode.Opens(last, "<shellId: ", "<exited ") {
		_, code, _ = strings.Cut(strings.TrimSuffix(last, ">"), "with exit code ")
	}
	return text[:max(at, 0)], code
}
