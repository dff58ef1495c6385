package opencode

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// message is the JSON of one message and of its parts.
type message struct {
	id      string
	at      session.Locator
	created int64
	data    string
	parts   []string
}

func (m *message) emit(d *decode.Decoder) {
	if m.id == "" {
		return
	}
	d.Seek(m.at)
	values := d.ParseAll(m.id, m.data, m.parts)
	if values == nil {
		return
	}
	info, parts := values[0], values[1:]
	if d.ID, d.Time, d.End = m.id, decode.Time(info, "time", "created"), decode.Time(info, "time", "completed"); d.Time.IsZero() {
		d.Time = time.UnixMilli(m.created).UTC()
	}
	switch role := decode.Str(info, "role"); role {
	case "user":
		user(d, info, parts)
	case "assistant", "": // without a role, it is likelier a response than a prompt
		assistant(d, info, parts)
	default:
		d.Facts.Unknown = fmt.Sprintf("OpenCode role %.40q", role)
	}
	if len(parts) == 0 {
		d.Unknown("OpenCode message with its text inside, of role", decode.Str(info, "role"), info)
	}
	d.Emit()
}

func user(d *decode.Decoder, info *decode.Value, parts []*decode.Value) {
	d.Facts.Mode = decode.Str(info, "agent")
	for _, part := range parts {
		switch kind := decode.Str(part, "type"); {
		case kind == "text" && part.GetBool("metadata", "skein"):
			d.AddText(session.Message, part.Get("text"))
		case kind == "text" && (part.GetBool("synthetic") || part.GetBool("ignored")):
			d.AddText(session.Injected, part.Get("text"))
		case kind == "text":
			d.Add(session.Prompt, unquote(d.Text(part, "text")))
		case kind == "subtask":
			d.Add(session.Prompt, d.Text(part, "prompt"))
		case kind == "file" && !strings.HasPrefix(decode.Str(part, "mime"), "text/"):
			d.Add(session.Image, "")
		default:
			d.Unknown("OpenCode part", kind, part)
		}
	}
}

// unquote undoes the quotes that `opencode run` puts around an argument with a space in it.
func unquote(text string) string {
	inside, ok := strings.CutPrefix(text, `"`)
	inside, closed := strings.CutSuffix(inside, `"`)
	if !ok || !closed || !strings.Contains(inside, " ") || strings.Count(inside, `"`) != strings.Count(inside, `\"`) {
		return text
	}
	return strings.ReplaceAll(inside, `\"`, `"`)
}

func assistant(d *decode.Decoder, info *decode.Value, parts []*decode.Value) {
	d.Model, d.Request, d.Stop = decode.Str(info, "modelID"), d.ID, decode.Str(info, "finish")
	d.Facts.Model, d.Facts.StartCWD = d.Model, d.Text(info, "path", "cwd") // the earliest sessions name no folder themselves
	tokens := info.Get("tokens")
	d.Usage = session.Usage{Cost: info.GetFloat64("cost"), Tokens: session.Tokens{
		Input: tokens.GetInt64("input"), Output: tokens.GetInt64("output") + tokens.GetInt64("reasoning"),
		CacheRead: tokens.GetInt64("cache", "read"), CacheWrite: tokens.GetInt64("cache", "write"),
	}}
	speech := session.Reply
	if info.GetBool("summary") {
		speech = session.Compaction
	}
	for i, part := range parts {
		switch kind := decode.Str(part, "type"); kind {
		case "text":
			d.AddText(speech, part.Get("text"))
		case "reasoning":
			d.AddText(session.Thinking, part.Get("text"))
		case "tool":
			tool(d, part, cmp.Or(decode.Str(part, "callID"), d.ID+"#"+strconv.Itoa(i)))
		case "patch": // every file that the step changed, by whatever means
			block := d.Add(session.ToolResult, "")
			block.Echo = true
			for _, file := range part.GetArray("files") {
				block.Files = append(block.Files, decode.Paths(d.Text(file))...)
			}
		default:
			d.Unknown("OpenCode part", kind, part)
		}
	}
	if failure := info.Get("error"); decode.Str(failure, "name") == "MessageAbortedError" {
		d.Add(session.Interrupt, "")
	} else if failure.Exists("name") {
		d.AddText(session.Failure, cmp.Or(failure.Get("data", "message"), failure.Get("name")))
	}
}

func tool(d *decode.Decoder, part *decode.Value, call string) {
	name, state := decode.Str(part, "tool"), part.Get("state")
	block := d.AddCall(name, call, state.Get("input"))
	switch name {
	case "edit", "write", "multiedit":
		block.Files = decode.Paths(d.Text(state, "input", "filePath"))
	case "apply_patch", "patch":
		block.Files = decode.PatchedFiles(d.Text(state, "input", "patchText"))
	}
	switch decode.Str(state, "status") {
	case "completed":
		d.AddResult(call, state.Get("output"), state.GetInt("metadata", "exit") != 0).Tool = name
	case "error":
		d.AddResult(call, state.Get("error"), true).Tool = name
	default:
		return
	}
	d.Timed(decode.Time(state, "time", "start"), decode.Time(state, "time", "end"))
}
