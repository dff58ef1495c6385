package codex

import (
	"cmp"
	"strconv"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// event decodes what the screen showed.
func event(d *decode.Decoder, v *decode.Value) {
	switch decode.Str(v, "type") {
	case "user_message":
		d.Memo |= sawPromptEvent
		text, kind := d.Text(v, "message"), decode.Str(v, "kind")
		if kind != "" && kind != "plain" || decode.Opens(text, "<environment_context>", "<user_instructions>") {
			return
		}
		input(d, text)
		for range len(v.GetArray("images")) + len(v.GetArray("local_images")) {
			d.Add(session.Image, "")
		}
	case "agent_message":
		reply(d, d.Text(v, "message"))
	case "item_completed":
		completed(d, v.Get("item"))
	case "patch_apply_end":
		fileChange(d, v, decode.Str(v, "call_id"), v.Exists("success") && !v.GetBool("success"), true)
	case "exec_command_end":
		d.AddResult(decode.Str(v, "call_id"), v.Get("aggregated_output"), v.GetInt("exit_code") != 0).Echo = true
	case "token_count":
		tokenCount(d, v.Get("info"))
	case "thread_settings_applied":
		settingsApplied(d, v.Get("thread_settings"))
	case "task_started":
		d.Facts.Window = v.GetInt64("model_context_window")
	case "turn_aborted":
		d.AddText(session.Interrupt, v.Get("reason"))
	case "error", "stream_error":
		d.AddText(session.Failure, v.Get("message"))
	case "thread_name_updated":
		d.Facts.Title = d.Text(v, "thread_name")
	case "thread_goal_updated": // a goal can start the work without any prompt
		d.Facts.Subject = d.Text(v, "goal", "objective")
	case "thread_rolled_back":
		d.Op, d.Count = session.UndoPrompts, v.GetInt("num_turns")
	}
}

func tokenCount(d *decode.Decoder, info *decode.Value) {
	tokens := func(usage *decode.Value) session.Tokens {
		read, written := usage.GetInt64("cached_input_tokens"), usage.GetInt64("cache_write_input_tokens")
		return session.Tokens{
			Input: max(usage.GetInt64("input_tokens")-read-written, 0), Output: usage.GetInt64("output_tokens"), CacheRead: read, CacheWrite: written,
		}
	}
	d.Facts.Total, d.Facts.Window = tokens(info.Get("total_token_usage")), info.GetInt64("model_context_window")
	// The event is repeated until the next response raises the total.
	d.Usage.Tokens, d.Request = tokens(info.Get("last_token_usage")), strconv.FormatInt(d.Facts.Total.Total(), 36)
}

// completed decodes an event of the paginated format. When the model works
// through scripts, these are the only legible record of its commands and edits.
func completed(d *decode.Decoder, v *decode.Value) {
	id, failed := decode.Str(v, "id"), decode.Str(v, "status") == "failed" || decode.Str(v, "status") == "declined"
	echo := d.Memo&sawPlainCall != 0 && !strings.HasPrefix(id, "exec-") || decode.Str(v, "source") == "user_shell"
	switch kind := decode.Str(v, "type"); kind {
	case "UserMessage":
		d.Memo |= sawPromptEvent
		input(d, d.Content(v.Get("content")))
		for _, part := range v.GetArray("content") {
			if strings.HasSuffix(decode.Str(part, "type"), "image") {
				d.Add(session.Image, "")
			}
		}
	case "AgentMessage":
		reply(d, d.Content(v.Get("content")))
	case "CommandExecution":
		command := v.Get("command")
		if words := command.GetArray(); len(words) == 3 && strings.HasPrefix(decode.Str(words[1]), "-") {
			command = words[2] // bash -lc LINE
		}
		d.AddCall("shell", id, command).Echo = echo
		d.AddResult(id, v.Get("aggregated_output"), failed || v.GetInt("exit_code") != 0).Echo = echo
	case "FileChange":
		fileChange(d, v, id, failed, echo)
	case "McpToolCall":
		d.AddCall(decode.Str(v, "server")+"."+decode.Str(v, "tool"), id, v.Get("arguments")).Echo = echo
		d.AddResult(id, cmp.Or(v.Get("result", "content"), v.Get("error", "message")), failed).Echo = echo
	default: // most repeat an item, but prompts come from these events alone
		if strings.Contains(kind, "User") {
			d.Unknown("Codex event", kind, v)
		}
	}
}

func fileChange(d *decode.Decoder, v *decode.Value, call string, failed, echo bool) {
	block := d.Add(session.ToolCall, "")
	block.Tool, block.Call, block.Echo = "apply_patch", call, echo
	var lines []string
	v.GetObject("changes").Visit(func(path []byte, change *decode.Value) {
		block.Files = append(block.Files, strings.ToValidUTF8(string(path), "\uFFFD"))
		if d.Wants(session.ToolCall) {
			lines = append(lines, block.Files[len(block.Files)-1], d.Text(change, "content"), d.Text(change, "unified_diff"))
		}
	})
	block.Text = d.Lines(lines...)
	d.AddResult(call, v.Get("stdout"), failed).Echo = echo
}
