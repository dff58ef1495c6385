package codex

import (
	"cmp"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

func noteCall(d *decode.Decoder, call *session.Block) {
	if d.Memo |= awaiting; call.Tool != "exec" && call.Tool != "wait" {
		d.Memo |= sawPlainCall
	}
	if call.Files != nil {
		d.Memo |= patching
	}
}

func customCall(d *decode.Decoder, v *decode.Value, call string) {
	block := d.AddCall(decode.Str(v, "name"), call, v.Get("input"))
	if block.Tool == "apply_patch" {
		block.Files = decode.PatchedFiles(d.Text(v, "input"))
	}
	noteCall(d, block)
}

func functionCall(d *decode.Decoder, v *decode.Value, call string) {
	arguments := v.Get("arguments")
	encoded := decode.Str(arguments)
	patches := strings.Contains(encoded, "*** Begin Patch")
	if d.Wants(session.ToolCall) || patches {
		arguments = cmp.Or(d.ParseNested(encoded), arguments)
	}
	block := d.AddCall(decode.Str(v, "name"), call, arguments)
	if patches {
		block.Files = decode.PatchedFiles(d.Values(arguments))
	}
	noteCall(d, block)
}

// hostedCall decodes a call that the provider ran. It has no output of its own.
func hostedCall(d *decode.Decoder, v *decode.Value, tool string) {
	d.AddCall(tool, cmp.Or(decode.Str(v, "call_id"), decode.Str(v, "id")), cmp.Or(v.Get("action"), v.Get("arguments"), v.Get("revised_prompt")))
}

func callOutput(d *decode.Decoder, v *decode.Value, call string) {
	output := v.Get("output")
	if call == "" && decode.Opens(decode.Str(output), "<codex_delegation>") { // how the desktop app hands a thread its task
		input(d, d.Text(output))
		return
	}
	d.Memo &^= awaiting
	// An outline needs the text only to learn that an edit failed.
	if !d.Wants(session.ToolResult) && d.Memo&patching == 0 {
		d.AddResult(call, nil, false)
		return
	}
	text, failed := d.Content(output), false
	if !strings.HasPrefix(text, `{"output":`) {
		text, failed = withoutHeader(d, text)
	} else if wrapped := d.ParseNested(text); wrapped != nil {
		text, failed = d.Content(wrapped.Get("output")), wrapped.GetInt("metadata", "exit_code") != 0
	}
	if result := d.AddResult(call, nil, failed); d.Wants(session.ToolResult) {
		result.Text = text
	}
}

// withoutHeader removes the timings and counts that precede a command's output. It keeps the line that tells of a failure.
func withoutHeader(d *decode.Decoder, text string) (output string, failed bool) {
	if !decode.Opens(text, "Chunk ID: ", "Command: ", "Exit code: ", "Wall time", "Script ") {
		return text, decode.Opens(text, "apply_patch verification failed", "patch rejected")
	}
	header, output, found := strings.Cut(text, "\nOutput:\n")
	if !found || !strings.Contains(header, "Wall time") {
		return text, false
	}
	for line := range strings.SplitSeq(header, "\n") {
		if line == "Script failed" || decode.Opens(line, "Process exited with code ", "Exit code: ") && !strings.HasSuffix(line, " 0") {
			return d.Lines(line, output), true
		}
	}
	return strings.TrimPrefix(output, "\n"), false
}
