package gemini

import (
	"cmp"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

func toolCall(d *decode.Decoder, call *decode.Value) {
	name, arguments := decode.Str(call, "name"), call.Get("args")
	if block := d.AddCall(name, decode.Str(call, "id"), arguments); name == "replace" || name == "write_file" {
		block.Files = decode.Paths(d.Text(arguments, "file_path"))
	}
}

// recordedResult decodes what a call returned: a list of parts, one part or a string. Older
// releases put the text of a result in several parts beside a response that only says it succeeded,
// and a rewritten history gives each call the responses of all that ran with it.
func recordedResult(d *decode.Decoder, call *decode.Value) {
	id, stored, status := decode.Str(call, "id"), call.Get("result"), decode.Str(call, "status")
	parts := stored.GetArray()
	if parts == nil {
		parts = []*decode.Value{stored}
	}
	var response *decode.Value
	var texts []string
	for _, part := range parts {
		if found := part.Get("functionResponse"); found != nil && (response == nil || decode.Str(found, "id") == id) {
			response = found
		} else if decode.Str(part) != "" || part.Exists("text") {
			texts = append(texts, cmp.Or(d.Text(part), d.Text(part, "text")))
		}
	}
	failed := status == "error" || status == "cancelled"
	if response == nil && texts == nil {
		if failed {
			d.AddResult(id, call.Get("resultDisplay"), true)
		}
		return
	}
	d.Memo |= resultsShown
	block := result(d, id, response, failed)
	if texts != nil && d.Wants(session.ToolResult) {
		block.Text = d.Lines(append([]string{block.Text}, texts...)...)
	}
	d.Timed(d.Time, decode.Time(call, "timestamp"))
	if strings.HasPrefix(block.Text, "Output too large. ") { // the model got its two ends, and the screen all of it
		whole := d.Add(session.ToolResult, displayed(d, call.Get("resultDisplay")))
		whole.Call, whole.Echo = id, true
	}
}

// displayed returns the text that the screen showed: a string, or a terminal's rows of styled pieces.
func displayed(d *decode.Decoder, v *decode.Value) string {
	var text strings.Builder
	for _, row := range v.GetArray() {
		for _, piece := range row.GetArray() {
			text.WriteString(d.Text(piece, "text"))
		}
		text.WriteByte('\n')
	}
	return cmp.Or(d.Text(v), text.String())
}

func result(d *decode.Decoder, call string, v *decode.Value, failed bool) *session.Block {
	response := v.Get("response")
	block := d.AddResult(call, cmp.Or(response.Get("output"), response), failed || response.Exists("error"))
	block.Tool, block.Text = decode.Str(v, "name"), withoutWrapping(block.Text)
	block.Failed = block.Failed || exitedBadly(block)
	return block
}

// withoutWrapping removes the tags that mark a result as untrusted, and the process group of a command.
func withoutWrapping(text string) string {
	if inside, closed := strings.CutSuffix(text, "\n</untrusted_context>"); closed && strings.HasPrefix(text, "<untrusted_context") {
		_, text, _ = strings.Cut(inside, "\n")
	}
	if at := strings.LastIndexByte(text, '\n'); at >= 0 && strings.HasPrefix(text[at+1:], "Process Group PGID: ") {
		return strings.TrimPrefix(text[:at], "Output: ")
	}
	return text
}

// exitedBadly reads a command's last line. Its status is "success" whatever it exited with.
func exitedBadly(result *session.Block) bool {
	code, found := strings.CutPrefix(result.Text[strings.LastIndexByte(result.Text, '\n')+1:], "Exit Code: ")
	return found && code != "0" && result.Tool == "run_shell_command"
}
