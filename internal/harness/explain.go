package harness

import "skein/internal/session"

// Explainer is a harness whose own tools keep a plan or ask questions, or that records its decisions.
type Explainer interface {
	// Explain interprets a tool call or a diagnostic that was read in Full. result
	// is the text that a call returned, if any.
	Explain(block *session.Block, result string) Meaning
}

// Meaning is what a call or a record says about its turn. Its text is as stored.
type Meaning struct {
	SetsPlan  bool // Plan is now the whole plan; otherwise its steps amend those with their ids
	Plan      []PlanStep
	Questions []Question // a call's stay open until it has a result
	Decision  *Decision
	Concludes bool   // the call is how the model ends its turn
	Starts    string // the tool that is about to run, for the block's Call
}

// PlanStep is an item of an agent's plan.
type PlanStep struct {
	ID     string `json:"-"`
	Text   string `json:"text"`
	Status string `json:"status"` // pending, in_progress, completed, or the harness's own word
}

// StepDeleted is the status that takes a step out of the plan.
const StepDeleted = "deleted"

// Question is something that an agent asks a person.
type Question struct {
	Text    string   `json:"text"`
	Options []string `json:"options"`
}

// Decision is a harness's own record of how it steered a turn. It carries all questions that were open then.
type Decision struct {
	Turn       string // the same for the decisions of one turn, where recorded
	Entry      string // the entry that it is about, if it names one
	Accepted   *bool  // whether the turn was allowed to end
	Reason     string
	Text       string // the answer that it concerns
	Stage      Stage
	Cancelled  bool
	Attributes string // all that was recorded, as JSON
}

// Stage says which version of a turn's answer a decision holds.
type Stage uint8

// The stages.
const (
	Draft     Stage = iota // one that was weighed on the way
	Closing                // what the model ended with
	Displayed              // what the person saw
	Saved                  // what the history keeps
)
