package codex

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// reply adds an answer unless it is the second copy of the last one. The screen's
// copy lacks the model's citations of its memories, and its plan.
func reply(d *decode.Decoder, text string) {
	text, _ = cutElement(text, "<oai-mem-citation>", "</oai-mem-citation>")
	text, plan := cutElement(text, "<proposed_plan>\n", "</proposed_plan>")
	sum := xxhash.Sum64String(strings.TrimSpace(text)) << replyHashShift >> 32 << replyHashShift
	repeated := d.Memo&^memoFlags == sum
	if d.Memo&awaiting == 0 { // a remark can stand between a call and its output
		d.Memo &^= patching
	}
	if d.Memo &= memoFlags; !repeated && text != "" {
		d.Memo |= sum
		d.Add(session.Reply, text)
	}
	if plan != "" {
		d.Add(session.Reply, plan)
	}
}

// cutElement takes an element out of text.
func cutElement(text, opening, closing string) (rest, inside string) {
	before, inside, opened := strings.Cut(text, opening)
	inside, after, closed := strings.Cut(inside, closing)
	if !opened || !closed {
		return text, ""
	}
	return strings.TrimSpace(before + strings.TrimPrefix(after, "\n")), strings.TrimSpace(inside)
}
