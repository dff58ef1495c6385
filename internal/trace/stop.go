package trace

import (
	"slices"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/session"
)

// Stop says why a turn ended.
type Stop struct {
	Reason   string  `json:"reason"`
	Detail   string  `json:"detail"`   // in a sentence
	Recorded *string `json:"recorded"` // in the words of the provider or the harness
}

// The reasons.
const (
	completed   = "completed"
	interrupted = "interrupted"
	errored     = "error"
	limited     = "token_limit"
	refused     = "refused"
	waiting     = "waiting"
	running     = "running"
	continued   = "continued"
	unfinished  = "unfinished"
)

func (b *builder) whyStopped() Stop {
	stop, word := b.Stop, ""
	if b.request != nil {
		word = b.request.StopReason
	}
	if stop.Recorded == nil {
		stop.Recorded = core.OrNull(word)
	}
	last := b.lastAct()
	stop.Reason, stop.Detail = b.endedBy(last, word)
	switch isLast := b.Turn == b.Turns && !b.Abandoned; {
	case stop.Reason != unfinished:
	case isLast && b.conversation.Session.State == catalog.Running:
		stop.Reason, stop.Detail = running, "It has not stopped: the session is running. "+stop.Detail
	case !isLast && !b.Abandoned && last.Status != noResult:
		stop.Reason, stop.Detail = continued, "The next prompt came first. "+stop.Detail
	}
	return stop
}

// lastAct returns the last step that bears on how the turn ended. A call that is still open comes before a later one that is done.
func (b *builder) lastAct() *Step {
	kinds := []session.Kind{session.Prompt, session.Reply, session.ToolCall, session.Interrupt, session.Failure}
	last := &Step{}
	for _, step := range b.Steps {
		done := last.Status == noResult && step.Result != nil
		if !done && slices.ContainsFunc(kinds, func(kind session.Kind) bool { return kind.String() == step.Kind }) {
			last = step
		}
	}
	return last
}

func (b *builder) endedBy(last *Step, word string) (reason, detail string) {
	awaitsApproval := slices.ContainsFunc(b.Steps, func(s *Step) bool {
		return s.Kind == session.Approval.String() && b.calls[s.Call] != nil && b.calls[s.Call].Status == noResult
	})
	switch {
	case last.Kind == session.Interrupt.String(), b.cancelled:
		return interrupted, "A person interrupted it."
	case last.Kind == session.Failure.String():
		return errored, "It ended in an error."
	case len(b.Questions) > 0:
		return waiting, "It stopped to ask a question."
	case awaitsApproval:
		return waiting, "It stopped to ask for approval."
	case slices.Contains([]string{"max_tokens", "length", "model_context_window_exceeded"}, word):
		return limited, "The model ran out of tokens."
	case slices.Contains([]string{"refusal", "content_filter", "content-filter"}, word):
		return refused, "The model refused to go on."
	case last.Status == noResult:
		return unfinished, "The call to " + last.Tool + " has no result."
	case last.Kind == session.Reply.String(), last == b.closer, b.answers[harness.Closing] != nil, slices.Contains([]string{"end_turn", "stop"}, word):
		return completed, "The model finished its answer."
	case last.Kind == session.ToolCall.String():
		return unfinished, "No answer follows the last tool's result."
	}
	return unfinished, "No answer follows the prompt."
}
