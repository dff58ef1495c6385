package opensre

import (
	"cmp"
	"fmt"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

const (
	version     = 2
	folderState = "working_directory_state" // a resume goes back to the folder that the last one names
)

func line(d *decode.Decoder, v *decode.Value) bool {
	kind := decode.Str(v, "type")
	if kind == "session" {
		if d.Memo == 0 { // the first entry names no parent, and yet follows the calls before it
			d.Memo = (&memo{flags: hasHeader, tip: hash("")}).pack()
		}
		d.Facts = session.Facts{CWD: d.Text(v, "cwd"), Started: decode.Time(v, "created_at")}
		if found := v.GetInt("version"); found != version {
			d.Facts.Unknown = fmt.Sprintf("OpenSRE session version %d", found)
		}
		d.Emit()
		return true
	}
	m := unpack(d.Memo)
	if !m.has(hasHeader) { // OpenSRE ignores such a file too
		return false
	}
	if kind == "tool_intent" {
		m.announce(d, v)
	}
	if d.ID, d.Time = decode.Str(v, "id"), decode.Time(v, "timestamp"); d.ID == "" {
		d.ID = d.MintID("", uint64(d.At()))
	}
	m.place(d, v, kind)
	m.entry(d, v, kind)
	d.Memo = m.pack()
	d.Emit()
	return true
}

// place puts an entry in the tree. OpenSRE logs the agent's calls as sidecars, which
// nothing names as a parent. They are part of the conversation all the same, so they
// follow the leaf, and so does the entry that continues from OpenSRE's own tip.
func (m *memo) place(d *decode.Decoder, v *decode.Value, kind string) {
	sidecar, parent := v.GetBool("sidecar"), decode.Str(v, "parent_id")
	switch {
	case sidecar && (kind == "tool_call" || kind == "tool_result"):
	case sidecar, kind == "trace_span":
		d.Op = session.Aside
	default:
		if v.Exists("parent_id") && hash(parent) != m.tip {
			d.Op, d.Parent = session.Attach, parent
		}
		if m.tip = hash(d.ID); kind == "leaf" {
			m.tip = hash(parent)
		}
	}
}

func (m *memo) entry(d *decode.Decoder, v *decode.Value, kind string) {
	call := decode.Str(v, "tool_call_id")
	switch kind {
	case "message":
		m.message(d, v)
	case "custom_message":
		m.custom(d, v)
	case "tool_call":
		m.flags |= calledTools
		d.AddCall(decode.Str(v, "tool"), cmp.Or(call, d.ID), v.Get("arguments"))
	case "tool_result":
		failed := v.Exists("ok") && !v.GetBool("ok")
		d.AddResult(cmp.Or(call, decode.Str(v, "parent_id")), v.Get("content"), failed).Tool = decode.Str(v, "tool")
	case "tool_update":
		block := d.AddValues(session.ToolResult, v.Get("update"))
		block.Call, block.Echo = cmp.Or(call, d.ID), true
	case "investigation_result":
		d.Add(session.Reply, d.Lines(d.Text(v, "root_cause"), d.Text(v, "report")))
	case "compaction":
		d.AddText(session.Compaction, v.Get("summary"))
	case "tool_intent":
		block := d.AddValues(session.Diagnostic, v)
		block.Tool, block.Call = kind, call
	case "trace_span":
		d.AddValues(session.Diagnostic, v).Tool = decode.Str(v, "name")
	default:
		d.Unknown("OpenSRE entry", kind, v)
	}
}

func (m *memo) custom(d *decode.Decoder, v *decode.Value) {
	switch kind := decode.Str(v, "custom_type"); kind {
	case "turn_stub":
		m.stub(d, decode.Str(v, "kind"), d.Text(v, "text"))
	case "session_name":
		d.Facts.Name, d.Facts.ResetName = d.Text(v, "name"), true
	case folderState:
		d.Facts.CWD = d.Text(v, "content")
	case "accumulated_context":
		d.AddValues(session.Context, v.Get("content")).Tool = kind
	case "turn_evidence":
		m.evidence(d, v.Get("content"))
	case "session_goal_state", "task_plan_state":
		d.AddValues(session.Diagnostic, v.Get("content")).Tool = kind
	}
}

// evidence decodes the turn as it is replayed to the model. Where the calls have
// no records of their own, as after /new, it is the only one.
func (m *memo) evidence(d *decode.Decoder, v *decode.Value) {
	for _, item := range v.GetArray("items") {
		calls := item.GetArray("tool_calls")
		if text := d.Text(item, "text"); text != "" && decode.Str(item, "kind") == "assistant" {
			d.Add(session.Reply, text).Echo = len(calls) == 0 // the last is the answer, which a message holds
		}
		for _, call := range calls {
			d.AddCall(decode.Str(call, "name"), decode.Str(call, "id"), call.Get("input"))
		}
		results := item.GetArray("results")
		for _, result := range results {
			d.AddResult(decode.Str(result, "id"), cmp.Or(result.Get("content"), result), false).Tool = decode.Str(result, "name")
		}
		if results == nil && decode.Str(item, "kind") == "tool_results" {
			d.AddValues(session.ToolResult, cmp.Or(item.Get("results"), item.Get("content"), item))
		}
	}
	for i := range d.Blocks {
		d.Blocks[i].Echo = d.Blocks[i].Echo || m.has(calledTools)
	}
}
