package claude

import (
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// Explain implements harness.Explainer.
func (Harness) Explain(block *session.Block, result string) harness.Meaning {
	switch block.Tool {
	case "TodoWrite":
		return decode.Plan(decode.Input(block).GetArray("todos"), "content")
	case "TaskCreate": // only the result, "Task #1 created…", has the id
		_, id, _ := strings.Cut(result, "#")
		id, _, _ = strings.Cut(id, " ")
		return harness.Meaning{Plan: []harness.PlanStep{{ID: id, Text: decode.Str(decode.Input(block), "subject"), Status: "pending"}}}
	case "TaskUpdate":
		v := decode.Input(block)
		return harness.Meaning{Plan: []harness.PlanStep{{ID: decode.Str(v, "taskId"), Text: decode.Str(v, "subject"), Status: decode.Str(v, "status")}}}
	case "AskUserQuestion":
		return decode.Ask(decode.Input(block))
	case "ExitPlanMode":
		return decode.Propose(decode.Str(decode.Input(block), "plan"))
	}
	return harness.Meaning{}
}
