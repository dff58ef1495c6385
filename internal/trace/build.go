package trace

import (
	"cmp"
	"strings"
	"time"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/reading"
	"skein/internal/session"
	"skein/internal/transcript"
)

// builder turns entries into steps.
type builder struct {
	*Trace
	notes
	view         core.View
	conversation core.Conversation
	turn         transcript.Turn

	entry    *transcript.Entry // the one being read
	calls    map[string]*Step
	waiting  int    // calls of the current request that have no result yet
	request  *Step  // the latest
	response string // its id, where recorded
	answered bool   // the model has had input since
	asked    time.Time
	ended    time.Time
	usage    *session.Tokens // recorded ahead of its response
	counted  map[string]bool // the requests whose usage was seen
}

func newBuilder(view core.View, v core.Conversation, t *Trace, turn transcript.Turn) *builder {
	b := &builder{Trace: t, view: view, conversation: v, turn: turn, calls: map[string]*Step{}, counted: map[string]bool{}}
	b.explainer, _ = v.Session.Harness.(harness.Explainer)
	return b
}

func (b *builder) read(entries []transcript.Entry) {
	b.survey(entries)
	for i := range entries {
		if b.entry = &entries[i]; b.entry.Agent != "" {
			continue // a subagent's work is the duration of the call that started it
		}
		own := b.conversation.TurnOf(b.entry.Node) == b.turn
		if own {
			b.noteResponse()
		} else if b.entry.Usage != (session.Usage{}) {
			b.counted[b.entry.Request] = true
		}
		for j := range b.entry.Blocks {
			if block := &b.entry.Blocks[j]; own && block.Echo && block.Kind == session.ToolResult {
				b.confirm(block)
			} else if !block.Echo {
				if own {
					b.add(block)
				}
				b.interpret(block)
			}
		}
	}
}

func (b *builder) step(kind string) *Step {
	e := b.entry
	step := &Step{Kind: kind, Entry: b.view.Label(b.conversation.ShortID(e.Node)), Time: core.OrNull(core.Timestamp(e.Time)), at: e.Time}
	b.Steps, b.ended = append(b.Steps, step), session.Later(b.ended, e.Time)
	return step
}

// noteResponse finds the request that an entry answers. Where responses have no
// ids, a new one begins once all calls of the last have their results.
func (b *builder) noteResponse() {
	e := b.entry
	if e.Kinds()&transcript.Responses == 0 && e.Stop == "" {
		b.noteLoneUsage()
		return
	}
	if b.request == nil || e.Request != b.response || e.Request == "" && b.answered && b.waiting == 0 {
		b.request, b.response, b.answered, b.waiting = b.step(request), e.Request, false, 0
		if !b.asked.IsZero() && e.End.IsZero() { // else the entry has its own start
			b.request.at, b.request.Time = b.asked, core.OrNull(core.Timestamp(b.asked))
		}
		b.request.Tokens, b.usage = b.usage, nil
	}
	r, end := b.request, session.Later(e.Time, e.End)
	r.Model, r.StopReason = cmp.Or(b.view.Label(e.Model), r.Model), cmp.Or(b.view.Label(e.Stop), r.StopReason)
	if !b.answered || e.Request != "" {
		r.DurationMS = milliseconds(r.at, end)
	}
	if b.ended, b.asked = session.Later(b.ended, end), session.Later(b.asked, end); e.Usage.Total() > 0 {
		r.Tokens = &e.Usage.Tokens
	}
}

// noteLoneUsage places counts that are stored apart, before or after their response.
func (b *builder) noteLoneUsage() {
	switch e := b.entry; {
	case e.Usage.Total() == 0, e.Request != "" && b.counted[e.Request]:
	case b.request != nil && b.request.Tokens == nil:
		b.request.Tokens, b.counted[e.Request] = &e.Usage.Tokens, true
	default:
		b.usage, b.counted[e.Request] = &e.Usage.Tokens, true
	}
}

func (b *builder) add(stored *session.Block) {
	switch stored.Kind {
	case session.Thinking, session.Injected, session.System, session.Diagnostic, session.Image:
		return
	}
	block := reading.Mask(b.view, b.conversation.Session.CWD, stored)
	switch block.Kind {
	case session.ToolCall, session.Shell:
		b.call(&block)
	case session.ToolResult:
		b.result(&block, stored.Took)
	default:
		step := b.step(block.Kind.String())
		step.Text, step.Call, step.label = strings.TrimSpace(block.Text), block.Call, block.Label()
		if block.Kind == session.Prompt && b.entry.Node == b.turn.Prompt {
			b.Prompt = strings.TrimSpace(b.Prompt + "\n" + step.Text)
		}
		if block.Kind == session.Prompt || block.Kind == session.Message || block.Kind == session.Compaction {
			b.heard()
		}
	}
}

// heard notes that the model has new input.
func (b *builder) heard() {
	b.answered, b.asked = true, session.Later(b.asked, session.Later(b.entry.Time, b.entry.End))
}

func (b *builder) call(block *reading.Block) {
	step := b.calls[block.Call]
	if step == nil || block.Call == "" { // else its start was recorded ahead
		step = b.step(block.Kind.String())
		step.Status, b.calls[block.Call] = noResult, step
	}
	if step.Status == noResult && block.Kind == session.ToolCall {
		b.waiting++
	}
	step.Tool, step.Call, step.Input, step.gist = block.Tool, block.Call, block.Input, cmp.Or(block.Gist, block.Text)
	if block.Input == nil {
		step.Text = block.Text
	}
}

func (b *builder) result(block *reading.Block, took time.Duration) {
	step := b.calls[block.Call]
	switch {
	case step == nil: // its call was in an earlier turn
		step = b.step(session.ToolCall.String())
		step.Tool, step.Call = block.Tool, block.Call
	case took > 0:
		step.DurationMS = new(took.Milliseconds())
		if b.entry.End.IsZero() {
			b.asked = session.Later(b.asked, b.entry.Time.Add(took))
		}
	case b.entry.Kinds()&session.KindsOf(session.ToolCall, session.Shell) == 0: // one record has one time
		step.DurationMS = milliseconds(step.at, b.entry.Time)
	}
	if step.Result = &block.Text; block.Failed {
		step.Status = failed
	} else if step.Status != failed {
		step.Status = succeeded
	}
	b.heard()
	b.waiting, b.ended = max(0, b.waiting-1), session.Later(b.ended, b.asked)
}

// confirm takes the exit status from a result's second copy, which may be the only one to have it.
func (b *builder) confirm(echo *session.Block) {
	if step := b.calls[b.view.Label(echo.Call)]; step != nil && echo.Failed && echo.Call != "" {
		step.Status = failed
	}
}

func (b *builder) finish() {
	var total session.Tokens
	for _, step := range b.Steps {
		if b.started.IsZero() {
			b.started = step.at
		}
		if step.Tokens != nil {
			total = total.Plus(*step.Tokens)
			b.Tokens = &total
		}
	}
	b.StartedAt, b.DurationMS = core.OrNull(core.Timestamp(b.started)), milliseconds(b.started, b.ended)
	b.publishNotes()
	b.Stop = b.whyStopped()
}
