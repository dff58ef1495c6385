package decode

import (
	"cmp"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/session"
)

// Input parses a block's Input. The result is nil if it has none.
func Input(block *session.Block) *Value {
	value, _ := fastjson.Parse(block.Input)
	return value
}

// Plan reads a whole plan from a list of steps, each with a status and its text in the given field.
func Plan(steps []*Value, text string) harness.Meaning {
	meaning := harness.Meaning{SetsPlan: true}
	for _, step := range steps {
		meaning.Plan = append(meaning.Plan, harness.PlanStep{Text: Str(step, text), Status: Str(step, "status")})
	}
	return meaning
}

// Ask reads one question, or a list of them under "questions". An option is a string or has a label.
func Ask(v *Value) (meaning harness.Meaning) {
	questions := v.GetArray("questions")
	if len(questions) == 0 {
		questions = []*Value{v}
	}
	for _, q := range questions {
		question := harness.Question{Text: cmp.Or(Str(q, "question"), Str(q, "title"))}
		for _, option := range cmp.Or(q.Get("options"), q.Get("choices")).GetArray() {
			question.Options = append(question.Options, cmp.Or(Str(option), Str(option, "label")))
		}
		if question.Text != "" {
			meaning.Questions = append(meaning.Questions, question)
		}
	}
	return meaning
}

// Propose is a request to leave planning and start the work.
func Propose(plan string) harness.Meaning {
	return harness.Meaning{Questions: []harness.Question{{Text: "Go ahead with this plan?\n" + plan}}}
}
