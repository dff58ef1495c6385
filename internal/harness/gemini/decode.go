package gemini

import (
	"bytes"
	"fmt"
	"slices"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// The memo's flags.
const (
	sawPrompt    = 1 << iota
	copying      // after a compaction, the kept turns are written again under new ids
	resultsShown // the last reply held its tools' results, which the next message repeats
)

// acknowledgement is the canned reply that follows a compaction's summary.
const acknowledgement = "Got it. Thanks for the additional context!"

func line(d *decode.Decoder, v *decode.Value) bool {
	switch {
	case v.Exists("$set"):
		metadata(d, v.Get("$set"))
		if v.Exists("$set", "messages") {
			restate(d, v.GetArray("$set", "messages"))
		}
	case v.Exists("$rewindTo"):
		d.EmitOp(session.CutBefore, decode.Str(v, "$rewindTo"))
	case v.Exists("$patch"):
		patch(d, v.Get("$patch"))
	case v.Exists("sessionId"):
		metadata(d, v)
		for _, m := range v.GetArray("messages") {
			message(d, m)
		}
	case v.Exists("id"):
		message(d, v)
	default:
		unknownChange(d, v)
		return false
	}
	return true
}

// unknownChange reports a new sort of change to the log. Unlike a new message, it cannot be passed over safely.
func unknownChange(d *decode.Decoder, v *decode.Value) {
	v.GetObject().Visit(func(name []byte, _ *decode.Value) {
		if bytes.HasPrefix(name, []byte("$")) {
			d.Facts.Unknown = fmt.Sprintf("Gemini CLI change %.20q", name)
			d.Emit()
		}
	})
}

func metadata(d *decode.Decoder, v *decode.Value) {
	d.Facts = session.Facts{
		ID: decode.Str(v, "sessionId"), CWDHash: decode.Str(v, "projectHash"), Title: d.Text(v, "summary"),
		Started: decode.Time(v, "startTime"), Helper: decode.Str(v, "kind") == "subagent",
	}
	if d.Facts != (session.Facts{}) {
		d.Emit()
	}
}

// restate decodes a list that replaces all messages. After a compaction, what it
// replaces stays in the history and the list's copies of it add nothing.
func restate(d *decode.Decoder, messages []*decode.Value) {
	ack := slices.IndexFunc(messages, func(v *decode.Value) bool { return d.Content(v.Get("content")) == acknowledgement })
	if ack < 1 {
		d.EmitOp(session.CutBefore, "")
	}
	repeats := ack >= 1 && d.Memo&sawPrompt != 0
	for i, v := range messages {
		switch d.Op, d.ID = session.Restate, decode.Str(v, "id"); {
		case i == ack-1:
			d.Time = decode.Time(v, "timestamp")
			d.AddText(session.Compaction, v.Get("content"))
			d.Emit()
		case repeats && i < ack: // going back to the opening context would abandon the history
			d.Op, d.ID = session.Follow, ""
		case repeats:
			d.Emit()
		default:
			message(d, v)
		}
	}
	d.Memo &^= copying
}

func patch(d *decode.Decoder, v *decode.Value) {
	if d.Memo&copying != 0 { // it removes what the compaction summarised, which is still history
		d.Memo &^= copying
		return
	}
	for _, update := range slices.Concat(v.GetArray("updates"), []*decode.Value{v}) {
		if text := decode.StripLeading(spokenText(d, update.Get("content")), "hook_context"); !isInjected(text) {
			d.Add(session.Reply, unsteered(text)).Echo = true
			d.EmitOp(session.Revise, decode.Str(update, "id"))
		}
	}
	for _, id := range v.GetArray("removeIds") {
		d.EmitOp(session.Remove, decode.Str(id))
	}
	for _, id := range v.GetArray("orderIds") {
		d.EmitOp(session.MoveToEnd, decode.Str(id))
	}
}
