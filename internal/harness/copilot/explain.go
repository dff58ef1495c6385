package copilot

import (
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// Explain implements harness.Explainer.
func (Harness) Explain(block *session.Block, _ string) harness.Meaning {
	switch block.Tool {
	case "update_todo":
		return checklist(decode.Str(decode.Input(block), "todos"))
	case "ask_user":
		v := decode.Input(block)
		if message := decode.Str(v, "message"); message != "" { // a form
			return harness.Meaning{Questions: []harness.Question{{Text: message}}}
		}
		return decode.Ask(v)
	case "task_complete":
		return harness.Meaning{Concludes: true}
	case "exit_plan_mode":
		return decode.Propose(decode.Str(decode.Input(block), "summary"))
	}
	return harness.Meaning{}
}

// checklist reads a Markdown task list.
func checklist(list string) harness.Meaning {
	meaning := harness.Meaning{SetsPlan: true}
	for line := range strings.Lines(list) {
		box, text, _ := strings.Cut(strings.TrimLeft(line, " \t-*"), "] ")
		switch text = strings.TrimSpace(text); box {
		case "[ ":
			meaning.Plan = append(meaning.Plan, harness.PlanStep{Text: text, Status: "pending"})
		case "[x", "[X":
			meaning.Plan = append(meaning.Plan, harness.PlanStep{Text: text, Status: "completed"})
		}
	}
	return meaning
}
