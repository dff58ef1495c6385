package gemini

import (
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// Explain implements harness.Explainer.
func (Harness) Explain(block *session.Block, _ string) harness.Meaning {
	switch block.Tool {
	case "write_todos":
		return decode.Plan(decode.Input(block).GetArray("todos"), "description")
	case "ask_user":
		return decode.Ask(decode.Input(block))
	case "complete_task":
		return harness.Meaning{Concludes: true}
	case "exit_plan_mode":
		return decode.Propose(block.Text) // the name of the plan's file
	}
	return harness.Meaning{}
}
