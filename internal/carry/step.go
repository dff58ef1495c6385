package carry

import (
	"cmp"
	"strings"

	"skein/internal/redact"
	"skein/internal/safetext"
	"skein/internal/session"
)

// step is what a history and a scale need of an entry.
type step struct {
	node   int32
	usage  int64 // the tokens that its request recorded
	pieces []piece
}

// piece is a block with only the text that is carried, ready to be written.
type piece struct {
	kind         session.Kind
	text         string
	typed        string // a prompt as stored, by which its second copy is known
	tool, call   string
	files        []string
	failed, echo bool
	tokens       int64 // as stored
	secrets      int   // its texts in which one was masked
	shortened    bool
}

// take copies what is needed out of an entry whose text will not last.
func (how Reading) take(node int32, entry *session.Entry, whole bool) step {
	s := step{node, entry.Usage.Total(), make([]piece, len(entry.Blocks))}
	for i := range entry.Blocks {
		b, p := &entry.Blocks[i], &s.pieces[i]
		*p = piece{kind: b.Kind, call: strings.Clone(b.Call), failed: b.Failed, echo: b.Echo, tokens: max(Estimate(b.Text), Estimate(b.Input))}
		clean := func(text string) string {
			if text = safetext.Block(text); how.Mask {
				masked := redact.Mask(text)
				if masked != text {
					p.secrets++
				}
				return masked
			}
			return text
		}
		text, limit := carried(b)
		prepare := clean
		if how.Mask && (limit > 0 || b.Kind == session.Context) {
			prepare = func(text string) string { return maskJSON(text, clean) }
		}
		if whole || limit == 0 {
			p.text = strings.Clone(prepare(text))
		} else {
			p.text, p.shortened = preparedEnds(text, limit, prepare)
		}
		if p.tool = strings.Clone(clean(b.Tool)); b.Kind == session.Prompt {
			if p.typed = p.text; p.text != b.Text {
				p.typed = strings.Clone(b.Text)
			}
		}
		for _, file := range b.Files {
			p.files = append(p.files, strings.Clone(clean(file)))
		}
	}
	return s
}

// preparedEnds is a copy of Ends of the prepared text. The cut comes after the mask, since half a secret has no shape.
func preparedEnds(text string, limit int, prepare func(string) string) (ends string, shortened bool) {
	head, tail := redact.Head(text, limit), redact.Tail(text, limit)
	if middle := len(text) - len(head) - len(tail); middle > 0 && !strings.HasPrefix(text, "{") { // JSON is masked from its start
		head, tail = prepare(head), prepare(tail)
		if min(len(head), len(tail)) > limit+redact.Reach/2 { // else so much was removed that a cut lies near what is kept
			return joinEnds(head, tail, len(head)+middle+len(tail), limit), true
		}
	}
	if text = prepare(text); len(text) > limit {
		return Ends(text, limit), true
	}
	return strings.Clone(text), false
}

// carried returns the text that a history takes from a block, and the size that it is shortened to, if any.
func carried(b *session.Block) (text string, limit int) {
	switch {
	case b.Echo && b.Kind != session.Prompt && (b.Kind != session.ToolResult || b.Call != ""):
		return "", 0
	case b.Kind == session.ToolCall && strings.HasPrefix(b.Input, "{"): // a script or a patch reads better bare
		return b.Input, longInput
	case b.Kind == session.ToolCall, b.Kind == session.Shell:
		return b.Text, longInput
	case b.Kind == session.ToolResult:
		return b.Text, LongOutput
	case b.Kind == session.Context && b.Tool != "":
		return cmp.Or(b.Input, b.Text), 0
	case b.Kind.IsConversation() && b.Kind != session.Thinking:
		return b.Text, 0
	}
	return "", 0
}
