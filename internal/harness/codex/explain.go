package codex

import (
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// Explain implements harness.Explainer.
func (Harness) Explain(block *session.Block, _ string) harness.Meaning {
	switch block.Tool {
	case "update_plan":
		return decode.Plan(decode.Input(block).GetArray("plan"), "step")
	case "request_user_input":
		return decode.Ask(decode.Input(block))
	}
	return harness.Meaning{}
}
