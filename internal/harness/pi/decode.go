package pi

import (
	"cmp"
	"fmt"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

const newestVersion = 3

// transcript decodes the file of this name.
type transcript struct{ name string }

// idInName returns the id in a file's name or path.
func idInName(path string) string {
	_, id, _ := strings.Cut(strings.TrimSuffix(session.FolderName(path), ".jsonl"), "_")
	return id
}

func (t transcript) line(d *decode.Decoder, v *decode.Value) bool {
	kind := decode.Str(v, "type")
	switch kind {
	case "session":
		header(d, v)
		return true
	case "":
		return false
	}
	d.ID, d.Time = decode.Str(v, "id"), decode.Time(v, "timestamp")
	if d.ID == "" {
		d.ID = d.MintID(t.name, uint64(d.At()))
	} else if v.Exists("parentId") {
		d.Op, d.Parent = session.Attach, decode.Str(v, "parentId")
	}
	switch kind {
	case "message":
		d.Facts.ID = t.idWithoutHeader(d)
		message(d, v.Get("message"))
	case "model_change":
		d.Facts.Model = d.Text(v, "modelId")
		d.Add(session.ModelChange, d.Facts.Model)
	case "session_info":
		d.Facts.Name, d.Facts.ResetName = d.Text(v, "name"), true
	case "compaction":
		d.AddText(session.Compaction, v.Get("summary"))
		d.Usage = usage(v.Get("usage"))
	case "branch_summary":
		d.AddText(session.Context, v.Get("summary"))
		d.Usage = usage(v.Get("usage"))
	case "custom_message":
		extensionMessage(d, v)
	case "usage":
		d.Model, d.Usage = decode.Str(v, "model"), usage(v.Get("usage"))
	default:
		d.Unknown("pi entry", kind, v)
	}
	d.Emit()
	return v.Exists("message", "role")
}

// idWithoutHeader lets a file whose first line was lost keep its id.
func (t transcript) idWithoutHeader(d *decode.Decoder) string {
	if d.Memo != 0 {
		return ""
	}
	return idInName(t.name)
}

func header(d *decode.Decoder, v *decode.Value) {
	d.Memo = 1
	d.Facts = session.Facts{
		ID: decode.Str(v, "id"), CWD: d.Text(v, "cwd"), Started: decode.Time(v, "timestamp"), Model: d.Text(v, "modelId"),
		Parent: idInName(cmp.Or(d.Text(v, "parentSession"), d.Text(v, "branchedFrom"))),
	}
	if version := v.GetInt("version"); version > newestVersion {
		d.Facts.Unknown = fmt.Sprintf("pi session version %d", version)
	}
	d.Emit()
}

func message(d *decode.Decoder, v *decode.Value) {
	content := v.Get("content")
	if d.Time.IsZero() {
		d.Time = decode.Time(v, "timestamp")
	}
	switch role := decode.Str(v, "role"); role {
	case "user":
		if content == nil {
			d.Facts.Unknown = "a pi prompt without content"
		}
		d.Add(session.Prompt, typed(d.Content(content)))
		for _, block := range content.GetArray() {
			if decode.Str(block, "type") == "image" {
				d.Add(session.Image, "")
			}
		}
	case "assistant":
		assistant(d, v)
	case "toolResult":
		toolResult(d, v)
	case "bashExecution":
		d.AddText(session.Shell, v.Get("command"))
		d.AddResult("", v.Get("output"), v.GetInt("exitCode") != 0)
	case "custom", "hookMessage":
		extensionMessage(d, v)
	case "system":
		if prompt := d.AddText(session.System, content); d.Wants(session.System) {
			prompt.Text = d.Lines(prompt.Text, d.Values(v.Get("sections")))
		}
		if tools := cmp.Or(v.Get("toolsAdded"), v.Get("tools")); tools != nil {
			d.AddValues(session.System, tools).Tool = "tools"
		}
	default:
		d.Unknown("pi role", role, v)
	}
}

// extensionMessage decodes what an extension told the model. What it hid from the person is boilerplate.
func extensionMessage(d *decode.Decoder, v *decode.Value) {
	if v.Exists("display") && !v.GetBool("display") {
		d.AddText(session.Injected, v.Get("content"))
	} else {
		d.AddText(session.Message, v.Get("content"))
	}
}

// toolResult also decodes the edits and the model requests that the tool made itself, as a script does.
func toolResult(d *decode.Decoder, v *decode.Value) {
	d.Usage = usage(v.Get("usage"))
	d.AddResult(decode.Str(v, "toolCallId"), v.Get("content"), v.GetBool("isError")).Tool = decode.Str(v, "toolName")
	for _, call := range v.GetArray("nestedCalls", "calls") {
		if decode.Str(call, "status") == "ok" {
			toolCall(d, call).Echo = true
		}
	}
}

func toolCall(d *decode.Decoder, v *decode.Value) *session.Block {
	name, arguments := decode.Str(v, "name"), v.Get("arguments")
	call := d.AddCall(name, decode.Str(v, "id"), arguments)
	if name == "edit" || name == "write" {
		call.Files = decode.Paths(d.Text(arguments, "path"))
	}
	return call
}

// typed undoes pi's expansion of /skill:name and @file.
func typed(text string) string {
	rest := decode.StripLeading(text, "skill", "file")
	if name, ok := strings.CutPrefix(text, `<skill name="`); ok && rest != text {
		name, _, _ = strings.Cut(name, `"`)
		return strings.TrimSpace("/skill:" + name + " " + rest)
	}
	if name, ok := strings.CutPrefix(text, `<file name="`); ok && rest == "" {
		name, _, _ = strings.Cut(name, `"`)
		return "@" + name
	}
	return rest
}

func assistant(d *decode.Decoder, v *decode.Value) {
	d.Model, d.Request, d.Stop, d.Usage = decode.Str(v, "model"), d.ID, decode.Str(v, "stopReason"), usage(v.Get("usage"))
	d.Facts.Model = d.Model
	if text := d.Text(v, "content"); text != "" {
		d.Add(session.Reply, text)
	}
	for _, block := range v.GetArray("content") {
		switch kind := decode.Str(block, "type"); kind {
		case "text":
			d.AddText(session.Reply, block.Get("text"))
		case "thinking":
			d.AddText(session.Thinking, block.Get("thinking"))
		case "toolCall":
			toolCall(d, block)
		default:
			d.Unknown("pi block", kind, block)
		}
	}
	switch d.Stop {
	case "aborted":
		d.Add(session.Interrupt, "")
	case "error":
		d.AddText(session.Failure, v.Get("errorMessage"))
	}
}

func usage(v *decode.Value) session.Usage {
	return session.Usage{Cost: v.GetFloat64("cost", "total"), Tokens: session.Tokens{
		Input: v.GetInt64("input"), Output: v.GetInt64("output"), CacheRead: v.GetInt64("cacheRead"), CacheWrite: v.GetInt64("cacheWrite"),
	}}
}
