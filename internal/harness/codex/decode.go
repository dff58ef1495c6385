package codex

import (
	"cmp"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// Codex writes most things twice: as an item for the model and as an event for
// the screen. The memo is what tells the second copy from the first.
const (
	sawPromptEvent = 1 << 0 // prompts come as events in this file
	sawPlainCall   = 1 << 1 // tools are called directly, not from a script
	patching       = 1 << 2 // the next outputs may be those of a patch
	awaiting       = 1 << 3 // no output has come since the last call
	replyHashShift = 8      // the bits above hold a hash of the last reply
	memoFlags      = 1<<8 - 1
)

func (c conversation) line(d *decode.Decoder, v *decode.Value) bool {
	index, offset := decode.Split(d.At())
	s := &c[index]
	if offset == 0 {
		c.open(d, index)
	}
	if v.GetUint64("ordinal") < s.firstOwn && v.Exists("ordinal") {
		return true
	}
	kind, payload := decode.Str(v, "type"), v.Get("payload")
	if d.Time = decode.Time(v, "timestamp"); d.Time.IsZero() {
		d.Time = s.started
	}
	switch {
	case payload == nil:
		item(d, v, true)
	case kind == "response_item":
		item(d, payload, false)
		if !v.Exists("ordinal") {
			s.promoteUnannounced(d, offset)
		}
	case kind == "event_msg":
		event(d, payload)
	case kind == "turn_context":
		turnContext(d, payload)
	case kind == "compacted":
		d.AddText(session.Compaction, payload.Get("message"))
	case kind == "session_meta" && offset == 0:
		d.AddText(session.System, cmp.Or(payload.Get("base_instructions", "text"), payload.Get("instructions")))
	case kind == "inter_agent_communication":
		d.AddText(session.Message, payload.Get("content"))
	case payload.Exists("role"):
		d.Unknown("Codex record", kind, payload)
	}
	if v.GetBool("metadata", "compaction_output") { // repeated by the "compacted" record
		return true
	}
	if len(d.Blocks) > 0 || d.Usage != (session.Usage{}) {
		d.ID = d.MintID(s.segment, uint64(offset))
	}
	if d.ID != "" || d.Op != session.Follow || d.Facts != (session.Facts{}) {
		d.Emit()
	}
	return s.header.id != "" || payload != nil
}

func turnContext(d *decode.Decoder, context *decode.Value) {
	d.Facts.CWD, d.Facts.Model = d.Text(context, "cwd"), d.Text(context, "model")
	policy := context.Get("sandbox_policy")
	if sandbox := cmp.Or(decode.Str(policy, "type"), decode.Str(policy, "mode"), decode.Str(policy)); sandbox != "" {
		d.Facts.Mode = sandbox + " " + decode.Str(context, "approval_policy")
	}
}

// settingsApplied decodes a change of settings, which may be the last thing that a person did.
func settingsApplied(d *decode.Decoder, settings *decode.Value) {
	d.Facts.CWD, d.Facts.Model = d.Text(settings, "cwd"), d.Text(settings, "model")
	switch approval := decode.Str(settings, "approval_policy"); decode.Str(settings, "active_permission_profile", "id") {
	case ":read-only":
		d.Facts.Mode = "read-only " + approval
	case ":workspace":
		d.Facts.Mode = "workspace-write " + approval
	}
}

// item decodes what the model saw. A bare item is from the time before events.
func item(d *decode.Decoder, v *decode.Value, bare bool) {
	call := decode.Str(v, "call_id")
	switch kind := decode.Str(v, "type"); kind {
	case "message":
		message(d, v, bare)
	case "agent_message": // from another agent
		d.AddText(session.Message, v.Get("content"))
	case "reasoning":
		block := d.AddText(session.Thinking, v.Get("summary"))
		if d.Wants(session.Thinking) {
			block.Text = d.Lines(block.Text, d.Content(v.Get("content")))
		}
	case "function_call":
		functionCall(d, v, call)
	case "custom_tool_call":
		customCall(d, v, call)
	case "local_shell_call":
		d.AddCall("shell", call, v.Get("action", "command"))
	case "tool_search_output": // definitions of tools
		d.AddResult(call, nil, false)
	case "function_call_output", "custom_tool_call_output":
		callOutput(d, v, call)
	case "additional_tools":
		d.AddValues(session.System, v.Get("tools")).Tool = "tools"
	default:
		if tool, ok := strings.CutSuffix(kind, "_call"); ok {
			hostedCall(d, v, tool)
		} else {
			d.Unknown("Codex item", kind, v)
		}
	}
}

func message(d *decode.Decoder, v *decode.Value, bare bool) {
	content := v.Get("content")
	switch decode.Str(v, "role") {
	case "assistant":
		reply(d, d.Content(content))
	case "user":
		for _, part := range content.GetArray() {
			userPart(d, d.Text(part, "text"), bare)
		}
	default:
		d.AddText(session.Injected, content)
	}
}

// userPart sorts text in the user's role. Where there are events, only they tell a prompt for sure.
func userPart(d *decode.Decoder, text string, bare bool) {
	switch {
	case text == "":
	case decode.Opens(text, "<environment_context>"):
		d.Facts.StartCWD, _ = decode.Between(text, "cwd")
		if _, rest, ok := strings.Cut(text, "Current working directory: "); ok {
			d.Facts.StartCWD, _, _ = strings.Cut(rest, "\n")
		}
		d.Add(session.Injected, text)
	case decode.Opens(text, "<user_shell_command>"):
		command, _ := decode.Between(text, "command")
		result, _ := decode.Between(text, "result")
		d.Add(session.Shell, command)
		d.Add(session.ToolResult, result)
	case decode.Opens(text, "<subagent_notification>"):
		d.Add(session.Message, text)
	case decode.Opens(text, "# AGENTS.md instructions", "<user_instructions>", "<turn_aborted>", "<skill>", "<INSTRUCTIONS>",
		"<user_action>", "<image", "</image>", "<recommended_plugins>", "<codex_internal_context", "<goal_context>", "<hook_prompt"):
		d.Add(session.Injected, text)
	case bare:
		input(d, text)
	case d.Memo&sawPromptEvent == 0:
		input(d, text).Echo = true
	}
}
