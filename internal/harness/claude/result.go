package claude

import (
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

func toolResult(d *decode.Decoder, block *decode.Value) {
	result := d.AddResult(decode.Str(block, "tool_use_id"), block.Get("content"), block.GetBool("is_error"))
	result.Text = withoutReminders(result.Text)
}

// withoutReminders removes the notes for the model that Claude Code appends to results and prompts.
// A note that stands alone, such as that a file is empty, is the result.
func withoutReminders(text string) string {
	for {
		rest, closed := strings.CutSuffix(strings.TrimRight(text, "\n"), "</system-reminder>")
		if !closed {
			return text
		}
		at := strings.LastIndex(rest, "\n<system-reminder>")
		if at <= 0 {
			return text
		}
		text = strings.TrimRight(rest[:at], "\n")
	}
}

// serverResult decodes what a tool of the provider's returned. Most of that is encrypted, so the fields are named.
func serverResult(d *decode.Decoder, block *decode.Value) {
	content := block.Get("content")
	items := content.GetArray()
	if items == nil {
		items = []*decode.Value{content}
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, d.Text(item))
		for _, field := range [...]string{"title", "url", "text", "stdout", "stderr", "error_code"} {
			texts = append(texts, d.Text(item, field))
		}
	}
	result := d.Add(session.ToolResult, d.Lines(texts...))
	result.Call, result.Failed = decode.Str(block, "tool_use_id"), block.GetBool("is_error") || content.Exists("error_code")
}
