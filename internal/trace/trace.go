// Package trace explains one turn of a conversation: what the model was asked for,
// which tools ran and for how long, and why it ended.
package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/term"
	"skein/internal/transcript"
)

// Trace is the account of a turn. It is safe to show. What is unknown is null.
type Trace struct {
	Harness    string             `json:"harness"`
	SessionID  string             `json:"session_id"`
	Turn       int                `json:"turn"`
	Turns      int                `json:"turns"`
	Abandoned  bool               `json:"abandoned"`
	Prompt     string             `json:"prompt"`
	StartedAt  *string            `json:"started_at"`
	DurationMS *int64             `json:"duration_ms"`
	Tokens     *session.Tokens    `json:"tokens"`
	Steps      []*Step            `json:"steps"`
	Plan       []harness.PlanStep `json:"plan"`
	Questions  []harness.Question `json:"pending_questions"`
	Answers    *Answers           `json:"answers"`
	Stop       Stop               `json:"stop"`

	started time.Time
}

// The kinds of step that are no kind of block.
const (
	request  = "request"
	decision = "decision"
)

// Step is one thing that happened. A field that does not apply to its kind is left out.
type Step struct {
	Kind       string          `json:"kind"`
	Entry      string          `json:"entry"`
	Time       *string         `json:"time"`
	DurationMS *int64          `json:"duration_ms"`
	Text       string          `json:"text,omitempty"`
	Model      string          `json:"model,omitempty"`
	Tokens     *session.Tokens `json:"tokens,omitempty"`
	StopReason string          `json:"stop_reason,omitempty"`
	Tool       string          `json:"tool,omitempty"`
	Call       string          `json:"call_id,omitempty"`
	Input      json.RawMessage `json:"input,omitempty"`
	Status     string          `json:"status,omitempty"`
	Result     *string         `json:"result,omitempty"`
	Name       string          `json:"name,omitempty"`
	Accepted   *bool           `json:"accepted,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	Attributes json.RawMessage `json:"attributes,omitempty"`

	at    time.Time
	label string
	gist  string
}

// The statuses of a tool call.
const (
	succeeded = "ok"
	failed    = "error"
	noResult  = "no_result"
)

// Answers are the versions of a turn's answer, where a harness records several.
type Answers struct {
	Closing   *string `json:"closing"`
	Displayed *string `json:"displayed"`
	Saved     *string `json:"saved"`
	Differ    *bool   `json:"differ"` // the displayed one from the saved one
}

// lookBack bounds the entries before a turn that are searched for the plan that it inherited.
const lookBack = 2000

// Explain traces the turn that holds the conversation's target, else the one with
// this number, else with a number of zero the last.
func Explain(view core.View, v core.Conversation, number int) (*Trace, error) {
	prompts := v.Prompts()
	turn := transcript.Turn{Prompt: -1}
	switch {
	case v.Target >= 0 && number != 0:
		return nil, errors.New("an entry and --turn both name a turn; leave one out")
	case v.Target >= 0:
		turn = v.TurnOf(v.Target)
	case number < 0 || number > len(prompts):
		return nil, fmt.Errorf("there is no turn %d; %s has %s", number, v.Session.ShortID, term.Plural(len(prompts), "turn"))
	case number > 0:
		turn = v.TurnOf(prompts[number-1])
	case len(prompts) > 0:
		turn = v.TurnOf(prompts[len(prompts)-1])
	}
	t := &Trace{
		Harness: v.Session.Harness.Info().Name, SessionID: v.Session.ID, Turn: int(turn.Number), Turns: len(prompts),
		Abandoned: v.Target >= 0 && !v.Active[v.Target], Steps: []*Step{},
	}
	entries, err := v.Load(surroundings(v, turn), harness.Full)
	if err != nil {
		return nil, err
	}
	b := newBuilder(view, v, t, turn)
	b.read(entries)
	b.finish()
	return t, nil
}

// surroundings lists the nodes of a turn, those that lead up to it, and the records of the next.
func surroundings(v core.Conversation, turn transcript.Turn) (nodes []int32) {
	branch := v.Active
	if v.Target >= 0 && !branch[v.Target] {
		branch = v.Tree.Branch(lastBelow(v, turn))
		branch[v.Target] = true
	}
	for _, node := range transcript.Nodes(branch) {
		switch number := v.TurnOf(node).Number; {
		case number < turn.Number && node >= turn.Prompt-lookBack, number == turn.Number,
			number == turn.Number+1 && v.Tree.Nodes[node].Kinds&session.KindsOf(session.Diagnostic, session.ToolResult) != 0:
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// lastBelow returns the last node of a turn that descends from the target.
func lastBelow(v core.Conversation, turn transcript.Turn) int32 {
	last, below := v.Target, map[int32]bool{v.Target: true}
	for node := v.Target + 1; int(node) < len(v.Tree.Nodes); node++ {
		if below[v.Tree.Nodes[node].Parent] && v.TurnOf(node) == turn {
			last, below[node] = node, true
		}
	}
	return last
}

func milliseconds(from, to time.Time) *int64 {
	if from.IsZero() || to.Before(from) {
		return nil
	}
	return new(to.Sub(from).Milliseconds())
}
