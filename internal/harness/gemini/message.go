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
	case kind != "warning":
		d.Unknown("Gemini CLI message", kind, v)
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
			// On a resume, Gemini makes "<id>_response" of the results that message <id> holds.
			if answers = true; d.Memo&resultsShown == 0 && !strings.HasSuffix(d.ID, "_response") {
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
	case content == nil && whole == "":
		d.Facts.Unknown = "a Gemini CLI prompt without content"
	case whole == "":
	case isInjected(text):
		d.Add(session.Injected, whole)
		d.Facts.MaybeCWD = mentionedFolder(text)
	case decode.Opens(text, "<state_snapshot>"), !v.Exists("displayContent") && strings.Contains(text, "<state_snapshot>") && strings.Contains(text, "</state_snapshot>"):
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
		d.Add(session.Prompt, unsteered(text))
		d.Memo |= sawPrompt
	}
}

func isInjected(text string) bool {
	return text == "" || text == "Please continue." || decode.Opens(text, "<session_context>", "This is the Gemini CLI. We are setting up",
		"System: Please continue.", "System: Potential loop detected.", "[System: You ", "- **Workspace Directories:**", "User has manually exited Plan Mode.",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context")
}

// unsteered returns what a person typed during a turn, without the instructions that Gemini puts around it.
func unsteered(text string) string {
	if hint, found := decode.Between(text, "user_input"); found && decode.Opens(text, "User steering update:", "User hints:") {
		return hint
	}
	return text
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
			Input: max(tokens.GetInt64("input")-cached, 0) + tokens.GetInt64("tool"), CacheRead: cached,
			Output: tokens.GetInt64("output") + tokens.GetInt64("thoughts"),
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
