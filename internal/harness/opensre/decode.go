package opensre

import (
	"cmp"
	"fmt"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

const version = 2

// The memo holds two flags and, above them, the number of stubs whose user message has not come yet.
const (
	hasHeader    = 1
	messageFirst = 2 // a user message came before its stub
	pendingStub  = 4
)

func line(d *decode.Decoder, v *decode.Value) bool {
	kind := decode.Str(v, "type")
	if kind == "session" {
		d.Memo |= hasHeader
		d.Facts = session.Facts{CWD: d.Text(v, "cwd"), Started: decode.Time(v, "created_at")}
		if found := v.GetInt("version"); found != version {
			d.Facts.Unknown = fmt.Sprintf("OpenSRE session version %d", found)
		}
		d.Emit()
		return true
	}
	if d.Memo&hasHeader == 0 { // OpenSRE ignores such a file too
		return false
	}
	if d.ID, d.Time = decode.Str(v, "id"), decode.Time(v, "timestamp"); d.ID == "" {
		d.ID = d.MintID("", uint64(d.At()))
	}
	if v.Exists("parent_id") {
		d.Op, d.Parent = session.Attach, decode.Str(v, "parent_id")
	}
	call := decode.Str(v, "tool_call_id")
	switch kind {
	case "message":
		message(d, v)
	case "custom_message":
		custom(d, v)
	case "tool_call":
		d.AddCall(decode.Str(v, "tool"), call, v.Get("arguments"))
	case "tool_result":
		d.AddResult(call, v.Get("content"), v.Exists("ok") && !v.GetBool("ok")).Tool = decode.Str(v, "tool")
	case "compaction":
		d.AddText(session.Compaction, v.Get("summary"))
	case "tool_intent":
		block := d.AddValues(session.Diagnostic, v)
		block.Tool, block.Call = kind, call
	case "trace_span":
		d.AddValues(session.Diagnostic, v).Tool = decode.Str(v, "name")
	}
	if kind == "trace_span" || v.GetBool("sidecar") {
		d.Op = session.Aside
	}
	d.Emit()
	return true
}

// isTyped tells a turn for the model from a slash or shell command.
func isTyped(kind string) bool {
	return kind == "" || kind == "chat" || kind == "cli_agent" || kind == "follow_up" || kind == "alert"
}

func message(d *decode.Decoder, v *decode.Value) {
	content, metadata := v.Get("content"), v.Get("metadata")
	switch decode.Str(v, "role") {
	case "assistant":
		d.Model, d.Request = decode.Str(metadata, "model"), d.ID
		d.Facts.Model = d.Model
		d.AddText(session.Reply, content)
	case "user":
		if !isTyped(decode.Str(metadata, "kind")) {
			return
		}
		// The turn's stub is its prompt already, though perhaps a shortened one.
		switch block := d.AddText(session.Prompt, content); {
		case metadata.GetBool("carried"):
		case d.Memo >= pendingStub:
			block.Echo, d.Memo = true, d.Memo-pendingStub
		default:
			d.Memo |= messageFirst
		}
	case "system":
		d.AddText(session.System, content)
	}
}

func custom(d *decode.Decoder, v *decode.Value) {
	switch kind := decode.Str(v, "custom_type"); kind {
	case "turn_stub":
		if !isTyped(decode.Str(v, "kind")) {
			d.AddText(session.Command, v.Get("text"))
			return
		}
		if block := d.AddText(session.Prompt, v.Get("text")); d.Memo&messageFirst != 0 {
			block.Echo, d.Memo = true, d.Memo&^messageFirst
		} else {
			d.Memo += pendingStub
		}
	case "session_name":
		d.Facts.Name, d.Facts.ResetName = d.Text(v, "name"), true
	case "accumulated_context":
		d.AddValues(session.Context, v.Get("content")).Tool = kind
	case "turn_evidence": // repeats the turn, and is the only record of some tools' results
		for _, item := range v.GetArray("content", "items") {
			if decode.Str(item, "kind") == "tool_results" {
				d.AddValues(session.ToolResult, cmp.Or(item.Get("results"), item.Get("content"), item)).Echo = true
			}
		}
	case "session_goal_state", "task_plan_state":
		d.AddValues(session.Diagnostic, v.Get("content")).Tool = kind
	}
}
