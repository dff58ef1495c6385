package copilot

import (
	"cmp"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// history decodes the oldest generation: one document with the model's
// chatMessages and the screen's timeline. Only the timeline has times.
func history(d *decode.Decoder, path string) error {
	doc, err := d.Document(path)
	if doc == nil {
		return err
	}
	id, started := decode.Str(doc, "sessionId"), decode.Time(doc, "startTime")
	d.Facts = session.Facts{ID: id, Started: started, Model: d.Text(doc, "selectedModel")}
	if !doc.Exists("timeline") && !doc.Exists("chatMessages") {
		d.Facts.Unknown = "a Copilot CLI document without messages"
	}
	d.Emit()
	items := doc.GetArray("timeline")
	if len(items) == 0 {
		items = doc.GetArray("chatMessages")
	}
	for item := range d.Items(items) {
		text := cmp.Or(item.Get("text"), item.Get("content"))
		switch cmp.Or(decode.Str(item, "type"), decode.Str(item, "role")) {
		case "user":
			d.Add(session.Prompt, decode.StripLeading(d.Content(text), "current_datetime"))
		case "copilot", "assistant":
			d.AddText(session.Reply, text)
		case "tool_call_completed":
			d.AddCall(decode.Str(item, "name"), decode.Str(item, "callId"), item.Get("arguments"))
			d.AddResult(decode.Str(item, "callId"), item.Get("result", "log"), decode.Str(item, "result", "type") == "failure")
		case "tool":
			d.AddResult(decode.Str(item, "tool_call_id"), text, false)
		}
		d.ID, d.Time = d.MintID(id, uint64(d.At())), session.Later(started, decode.Time(item, "timestamp"))
		d.Emit()
	}
	return nil
}
