package opensre

import (
	"cmp"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// Explain implements harness.Explainer.
func (Harness) Explain(block *session.Block, _ string) harness.Meaning {
	v := decode.Input(block)
	switch {
	case block.Tool == "update_plan", block.Tool == "task_plan_state":
		return decode.Plan(v.GetArray("plan"), "step")
	case block.Kind != session.Diagnostic:
	case block.Tool == "tool_intent":
		return harness.Meaning{Starts: decode.Str(v, "tool")}
	case decode.Str(v, "span_kind") == "decision":
		return decision(block.Tool, v.Get("attributes"))
	}
	return harness.Meaning{}
}

// decision reads a decision record. Most also hold the plan and the open questions of their moment.
func decision(name string, v *decode.Value) (meaning harness.Meaning) {
	var attributes string
	if v != nil {
		attributes = v.String() // first, while its strings are still as stored
	}
	if v.Exists("task_plan") {
		meaning = decode.Plan(v.GetArray("task_plan", "plan"), "step")
	}
	meaning.Questions = decode.Ask(v.Get("pending_user_choice")).Questions
	d := &harness.Decision{
		Turn: decode.Str(v, "turn_id"), Entry: decode.Str(v, "message_id"), Cancelled: v.GetBool("cancelled"), Attributes: attributes,
		Reason: cmp.Or(decode.Str(v, "reason"), decode.Str(v, "stop_reason"), decode.Str(v, "suppression_reason")),
		Text:   cmp.Or(decode.Str(v, "final_text"), decode.Str(v, "display_text"), decode.Str(v, "text")),
	}
	if v.Exists("accepted") || name == "model_conclusion" { // written only for an ending that was refused
		d.Accepted = new(v.GetBool("accepted"))
	}
	switch name {
	case "agent_finished":
		d.Stage = harness.Closing
	case "response_displayed":
		d.Stage = harness.Displayed
	case "assistant_persisted":
		d.Stage = harness.Saved
	}
	meaning.Decision = d
	return meaning
}
