package codex

import (
	"slices"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// input adds what opens a turn: a person's prompt, or the words of an automation or of another thread.
func input(d *decode.Decoder, text string) *session.Block {
	d.Memo &= memoFlags &^ patching
	switch {
	case decode.Opens(text, "<heartbeat>"):
		instructions, _ := decode.Between(text, "instructions")
		return d.Add(session.Message, instructions)
	case decode.Opens(text, "<codex_delegation>"):
		task, _ := decode.Between(text, "input")
		return d.Add(session.Message, strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(task))
	}
	return d.Add(session.Prompt, unwrap(text))
}

// unwrap removes the context that an editor or the desktop app put before a
// request. Their preambles keep changing, so it goes by the heading that ends one.
func unwrap(text string) string {
	if !decode.Opens(text, "# ", "<") {
		return text
	}
	for _, heading := range [...]string{"\n## My request for Codex:", "\n## My request:"} {
		if _, request, ok := strings.Cut(text, heading); ok {
			return strings.TrimSpace(request)
		}
	}
	return text
}

// promoteUnannounced makes a prompt of user text that no event repeats, as in
// rollouts that other programs wrote.
func (s *segment) promoteUnannounced(d *decode.Decoder, offset int64) {
	isEcho := func(b session.Block) bool { return b.Kind == session.Prompt && b.Echo }
	if !slices.ContainsFunc(d.Blocks, isEcho) || !s.answeredWithoutEvent(offset) {
		return
	}
	for i := range d.Blocks {
		d.Blocks[i].Echo = false
	}
}

// answeredWithoutEvent reports whether, from offset on, the model speaks before any prompt event.
func (s *segment) answeredWithoutEvent(offset int64) (answered bool) {
	stop := func(*session.Record) bool { return false }
	// A failure here comes again when the caller reads on.
	_, _ = decode.Run(harness.Request{From: session.Cursor{At: decode.Position(0, offset)}}, stop, func(d *decode.Decoder) error {
		return d.ReadLines([]decode.Part{{Path: s.Path, Length: s.length}}, func(d *decode.Decoder, v *decode.Value) bool {
			kind := decode.Str(v, "payload", "type")
			answered = decode.Str(v, "payload", "role") == "assistant" || kind == "reasoning" || strings.HasSuffix(kind, "_call")
			if answered || kind == "user_message" || decode.Str(v, "payload", "item", "type") == "UserMessage" {
				d.Emit()
			}
			return true
		})
	})
	return answered
}
