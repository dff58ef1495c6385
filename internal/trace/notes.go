package trace

import (
	"cmp"
	"slices"
	"strings"

	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/transcript"
)

// notes is what a harness's own tools and records say. Its text is as stored.
type notes struct {
	explainer harness.Explainer
	results   map[string]*session.Block // by call
	ranIn     map[string]int32          // the number of the turn that holds a call's result
	owners    map[string]int32          // the number of the turn that the harness knows by an id
	plan      []harness.PlanStep
	open      []harness.Question // of calls without a result
	standing  []harness.Question // as the latest decision lists them
	answers   [harness.Saved + 1]*string
	cancelled bool
	closer    *Step // the call that ended the turn
}

// survey finds what is needed ahead of its place: results, and the turn of each group of decisions.
// Those may be stored before their turn's prompt, so the entry that one names counts for more than their place.
func (b *builder) survey(entries []transcript.Entry) {
	b.results, b.ranIn, b.owners = map[string]*session.Block{}, map[string]int32{}, map[string]int32{}
	for i := range entries {
		for j := range entries[i].Blocks {
			block := &entries[i].Blocks[j]
			if block.Kind == session.ToolResult && !block.Echo {
				b.results[block.Call], b.ranIn[block.Call] = block, b.conversation.TurnOf(entries[i].Node).Number
			}
			if block.Kind != session.Diagnostic || b.explainer == nil {
				continue
			}
			if d := b.explainer.Explain(block, "").Decision; d != nil && d.Turn != "" {
				if node, ok := b.conversation.Tree.Index(d.Entry); ok && d.Entry != "" {
					b.owners[d.Turn] = b.conversation.TurnOf(node).Number
				} else if _, known := b.owners[d.Turn]; !known {
					b.owners[d.Turn] = b.conversation.TurnOf(entries[i].Node).Number
				}
			}
		}
	}
}

func (b *builder) interpret(block *session.Block) {
	if b.explainer == nil || block.Kind != session.ToolCall && block.Kind != session.Diagnostic {
		return
	}
	result := cmp.Or(b.results[block.Call], &session.Block{})
	meaning := b.explainer.Explain(block, result.Text)
	number := b.conversation.TurnOf(b.entry.Node).Number
	if d := meaning.Decision; d != nil && d.Turn != "" {
		number = b.owners[d.Turn]
	} else if ran, ok := b.ranIn[block.Call]; ok && meaning.Starts != "" { // a first call starts before its prompt is stored
		number = ran
	}
	if number <= b.turn.Number && (block.Kind == session.Diagnostic || !result.Failed) {
		b.replan(meaning)
	}
	switch {
	case number != b.turn.Number:
	case meaning.Decision != nil:
		b.decide(block.Tool, meaning)
	case meaning.Starts != "":
		step := b.step(session.ToolCall.String())
		step.Tool, step.Call, step.Status = b.view.Label(meaning.Starts), b.view.Label(block.Call), noResult
		b.calls[step.Call] = step
	case meaning.Concludes:
		b.closer = b.calls[b.view.Label(block.Call)]
	case b.results[block.Call] == nil:
		b.open = append(b.open, meaning.Questions...)
	}
}

func (n *notes) replan(meaning harness.Meaning) {
	if meaning.SetsPlan {
		n.plan = meaning.Plan
		return
	}
	for _, change := range meaning.Plan {
		at := slices.IndexFunc(n.plan, func(step harness.PlanStep) bool { return step.ID == change.ID && step.ID != "" })
		switch {
		case at < 0 && change.Text != "":
			n.plan = append(n.plan, change)
		case at < 0:
		case change.Status == harness.StepDeleted:
			n.plan = slices.Delete(n.plan, at, at+1)
		default:
			n.plan[at].Text, n.plan[at].Status = cmp.Or(change.Text, n.plan[at].Text), cmp.Or(change.Status, n.plan[at].Status)
		}
	}
}

func (b *builder) decide(name string, meaning harness.Meaning) {
	d, step := meaning.Decision, b.step(decision)
	step.Name, step.Accepted, step.Reason = b.view.Label(name), d.Accepted, b.view.Line(d.Reason)
	step.Text, step.Attributes = b.view.Text(d.Text), b.view.Document(d.Attributes)
	b.answers[d.Stage], b.cancelled = new(strings.TrimSpace(d.Text)), b.cancelled || d.Cancelled
	if meaning.SetsPlan || meaning.Questions != nil { // a record without the turn's state says nothing of questions
		b.standing = meaning.Questions
	}
	if step.Reason != "" && (d.Stage == harness.Closing || d.Accepted != nil) {
		b.Stop.Recorded = &step.Reason
	}
}

// publishNotes masks what goes into the trace.
func (b *builder) publishNotes() {
	b.Plan, b.Questions = []harness.PlanStep{}, []harness.Question{}
	for _, step := range b.plan {
		b.Plan = append(b.Plan, harness.PlanStep{Text: b.view.Line(step.Text), Status: b.view.Label(step.Status)})
	}
	for _, asked := range slices.Concat(b.open, b.standing) {
		question := harness.Question{Text: strings.TrimSpace(b.view.Text(asked.Text)), Options: []string{}}
		for _, option := range asked.Options {
			question.Options = append(question.Options, b.view.Line(option))
		}
		b.Questions = append(b.Questions, question)
	}
	masked := func(stage harness.Stage) *string {
		if b.answers[stage] == nil {
			return nil
		}
		return new(b.view.Text(*b.answers[stage]))
	}
	answers := Answers{Closing: masked(harness.Closing), Displayed: masked(harness.Displayed), Saved: masked(harness.Saved)}
	if answers.Displayed != nil && answers.Saved != nil {
		answers.Differ = new(*b.answers[harness.Displayed] != *b.answers[harness.Saved])
	}
	if answers != (Answers{}) {
		b.Answers = &answers
	}
}
