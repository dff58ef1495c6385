package opencode

import (
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// Explain implements harness.Explainer.
func (Harness) Explain(block *session.Block, _ string) harness.Meaning {
	switch block.Tool {
	case "todowrite":
		return decode.Plan(decode.Input(block).GetArray("todos"), "content")
	case "question":
		return decode.Ask(decode.Input(block))
	}
	return harness.Meaning{}
}
