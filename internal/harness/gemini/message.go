package gemini

import (
	"cmp"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

func message(d *decode.Decoder, v *decode.Value) {
	if d.ID, d.Time = decode.Str(v, "id"), decode.Time(v, "timestamp"); d.ID == "" {
		d.ID = d.MintID("", uint64(d.At()))
	}
	kind := decode.Str(v, "type")
	if kind != "user" && kind != "gemini" || v.Exists("model") {
		d.Memo &^= copying // copies are bare, so this is new even if the closing patch was lost
	}
	switch {
	case d.Memo&copying != 0:
	case kind == "user":
		user(d, v)
	case kind == "gemini":
		model(d, v)
	case kind == "":
		d.Facts.Unknown = "a Gemini CLI message without a type"
	case kind == "error":
		d.AddText(session.Failure, v.Get("content"))
	case kind == "info":
		info(d, d.Content(v.Get("content")))
	}
	d.Emit()
}

func info(d *decode.Decoder, text string) {
	if text == "Request cancelled." {
		d.Add(session.Interrupt, "")
	} else if path, ok := strings.CutPrefix(text, "Imported session from "); ok {
		// The file's name ends in the first eight characters of the parent's id.
		stem := strings.TrimSuffix(strings.TrimSuffix(path, ".jsonl"), ".json")
		if strings.HasPrefix(session.FolderName(stem), "session-") {
			d.Facts.Parent = stem[max(0, len(stem)-8):]
		}
	}
}

// spokenText returns the text of content up to any files that were pulled in, without thoughts.
func spokenText(d *decode.Decoder, content *decode.Value) string {
	var texts []string
	for _, part := range content.GetArray() {
		if !part.GetBool("thought") {
			texts = append(texts, cmp.Or(d.Text(part, "text"), d.Text(part)))
		}
	}
	text := d.Lines(append(texts, d.Text(content), d.Text(content, "text"))...)
	if typed, _, found := strings.Cut(text, "--- Content from referenced files ---"); found {
		return strings.TrimSpace(typed)
	}
	return text
}

func user(d *decode.Decoder, v *decode.Value) {
	content, answers := v.Get("content"), false
	for _, part := range content.GetArray() {
		if response := part.Get("functionResponse"); response != nil {
			if answers = true; d.Memo&resultsShown == 0 {
				result(d, decode.Str(response, "id"), response, false)
			}
		} else if part.Exists("inlineData") || part.Exists("fileData") {
			d.Add(session.Image, "")
		}
	}
	if answers {
		return
	}
	whole := cmp.Or(spokenText(d, v.Get("displayContent")), spokenText(d, content))
	switch text := decode.StripLeading(whole, "hook_context"); {
	case whole == "":
	case text == "", decode.Opens(text, "<session_context>", "System: ", "This is the Gemini CLI. We are setting up",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context"), text == "Please continue.":
		d.Add(session.Injected, whole)
		d.Facts.MaybeCWD = mentionedFolder(text)
	case decode.Opens(text, "<state_snapshot>"), decode.Opens(text, "<scratchpad>") && strings.Contains(text, "<state_snapshot>"):
		if d.Add(session.Compaction, text); d.Memo&sawPrompt != 0 {
			d.Memo |= copying
		}
	case decode.Opens(text, "I ran the following shell command:"):
		_, command, _ := strings.Cut(text, "```sh\n")
		command, output, _ := strings.Cut(command, "\n```")
		_, output, _ = strings.Cut(output, "```\n")
		d.Add(session.Shell, command)
		d.Add(session.ToolResult, strings.TrimSuffix(output, "\n```"))
	default:
		d.Add(session.Prompt, text)
		d.Memo |= sawPrompt
	}
}

// mentionedFolder returns the working directory that the opening context names.
func mentionedFolder(context string) string {
	for _, lead := range [...]string{"Workspace Directories:**\n  - ", "working in the directory: "} {
		if _, rest, found := strings.Cut(context, lead); found {
			folder, _, _ := strings.Cut(rest, "\n")
			return folder
		}
	}
	return ""
}

func model(d *decode.Decoder, v *decode.Value) {
	d.Model, d.Request = decode.Str(v, "model"), d.ID
	d.Facts.Model = d.Model
	if tokens := v.Get("tokens"); tokens != nil {
		cached := tokens.GetInt64("cached")
		d.Usage.Tokens = session.Tokens{
			Input: max(tokens.GetInt64("input")-cached, 0), Output: tokens.GetInt64("output") + tokens.GetInt64("thoughts"), CacheRead: cached,
		}
	}
	for _, thought := range v.GetArray("thoughts") {
		d.Add(session.Thinking, d.Lines(d.Text(thought, "subject"), d.Text(thought, "description")))
	}
	if text := spokenText(d, v.Get("content")); text != "" && text != acknowledgement {
		d.Add(session.Reply, text)
	}
	d.Memo &^= resultsShown
	calls := v.GetArray("toolCalls")
	for _, call := range calls {
		toolCall(d, call)
		recordedResult(d, call)
	}
	for _, part := range v.GetArray("content") {
		if call := part.Get("functionCall"); call != nil && len(calls) == 0 {
			toolCall(d, call)
		}
	}
}

func toolCall(d *decode.Decoder, call *decode.Value) {
	name, arguments := decode.Str(call, "name"), call.Get("args")
	if block := d.AddCall(name, decode.Str(call, "id"), arguments); name == "replace" || name == "write_file" {
		block.Files = decode.Paths(d.Text(arguments, "file_path"))
	}
}

// recordedResult decodes what a call returned: a list of parts, one part or a string. Older
// releases put the text of a result in several parts beside a response that only says it succeeded.
func recordedResult(d *decode.Decoder, call *decode.Value) {
	stored, status := call.Get("result"), decode.Str(call, "status")
	parts := stored.GetArray()
	if parts == nil {
		parts = []*decode.Value{stored}
	}
	var response *decode.Value
	var texts []string
	for _, part := range parts {
		if response = cmp.Or(response, part.Get("functionResponse")); decode.Str(part) != "" || part.Exists("text") {
			texts = append(texts, cmp.Or(d.Text(part), d.Text(part, "text")))
		}
	}
	failed := status == "error" || status == "cancelled"
	if response == nil && texts == nil {
		if failed {
			d.AddResult(decode.Str(call, "id"), call.Get("resultDisplay"), true)
		}
		return
	}
	d.Memo |= resultsShown
	block := result(d, decode.Str(call, "id"), response, failed)
	if texts != nil && d.Wants(session.ToolResult) {
		block.Text = d.Lines(append([]string{block.Text}, texts...)...)
	}
	d.Timed(d.Time, decode.Time(call, "timestamp"))
}

func result(d *decode.Decoder, call string, v *decode.Value, failed bool) *session.Block {
	response := v.Get("response")
	block := d.AddResult(call, cmp.Or(response.Get("output"), response), failed || response.Exists("error"))
	block.Tool = decode.Str(v, "name")
	return block
}
