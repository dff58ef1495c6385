package carry

import (
	"cmp"
	"slices"
	"strings"

	"skein/internal/session"
	"skein/internal/transcript"
)

// beforeSummary is how many tokens of the turns before a CLI's own summary stay
// with it. CLIs leave about that much out of their summaries, to keep it word for word.
const beforeSummary = 20_000

// History is a conversation as a new session can inherit it.
type History struct {
	Context   string // facts that the agent gathered; a summary never replaces them
	Summary   string // of what came before the exchanges
	Exchanges []Exchange
	Lost      Lost
}

// Exchange is a prompt and all that followed it.
type Exchange []session.Said

// Lost counts what a history lacks of its source.
type Lost struct {
	Images    int `json:"images"`
	Reasoning int `json:"reasoning"`
	Shortened int `json:"shortened"` // tool inputs and outputs cut to their start and end
	Secrets   int `json:"secrets"`   // texts in which one was masked
	Summed    int `json:"summarised_by_source"`
}

func newReader() *reader { return &reader{History: &History{}, open: map[string]place{}, current: -1} }

func (r *reader) read(entries []transcript.Entry) {
	for i := range entries {
		for _, b := range entries[i].Blocks {
			if b.Echo {
				r.echo(b)
			} else {
				r.block(b)
			}
		}
	}
}

func (r *reader) finish() *History {
	first, room := r.summaryAt, int64(beforeSummary)
	for ; first > 0 && r.Exchanges[first-1].tokens() <= room; first-- {
		room -= r.Exchanges[first-1].tokens()
	}
	r.Exchanges, r.Lost.Summed = r.Exchanges[first:], first
	return r.History
}

type place struct{ exchange, said, call int }

type reader struct {
	*History
	current   int // the exchange that replies join, or -1
	unechoed  int // the first exchange whose prompt may still be repeated
	summaryAt int
	open      map[string]place
}

func (r *reader) block(b session.Block) {
	blank := strings.TrimSpace(b.Text) == ""
	switch b.Kind {
	case session.Prompt:
		if r.current = -1; blank {
			b.Text = "[An attachment that could not be carried]"
		}
		r.add(session.Said{Kind: session.Prompt, Text: b.Text})
	case session.Context:
		if b.Tool != "" { // a named record of state, which each later one replaces
			r.Context = cmp.Or(b.Input, b.Text)
		} else if !blank {
			r.add(session.Said{Kind: session.Message, Text: b.Text})
		}
	case session.Compaction:
		if !blank {
			r.Summary, r.summaryAt, r.current = b.Text, len(r.Exchanges), -1
		}
	case session.Reply, session.Message:
		if !blank {
			r.add(session.Said{Kind: b.Kind, Text: b.Text})
		}
	case session.Shell:
		r.add(session.Said{Kind: session.Shell, Text: "I ran a command myself."})
		r.call(session.Block{Tool: "shell", Text: b.Text, Call: b.Call}, session.Shell)
	case session.ToolCall:
		r.call(b, session.Reply)
	case session.ToolResult:
		r.result(b)
	case session.Thinking:
		r.Lost.Reasoning++
	case session.Image:
		r.Lost.Images++
	}
}

func (r *reader) add(said session.Said) {
	if r.current < 0 {
		r.current, r.Exchanges = len(r.Exchanges), append(r.Exchanges, nil)
	}
	r.Exchanges[r.current] = append(r.Exchanges[r.current], said)
}

// call joins the last message, unless that is another's or has had its results.
func (r *reader) call(b session.Block, by session.Kind) {
	joins := false
	if r.current >= 0 {
		last := r.Exchanges[r.current][len(r.Exchanges[r.current])-1]
		joins = last.Kind == by && !slices.ContainsFunc(last.Calls, func(c session.Call) bool { return c.Output != noResult })
	}
	if !joins {
		r.add(session.Said{Kind: by})
	}
	exchange := r.Exchanges[r.current]
	said := &exchange[len(exchange)-1]
	input := b.Input
	if !strings.HasPrefix(input, "{") { // a script or a patch reads better bare
		input = b.Text
	}
	r.open[b.Call] = place{r.current, len(exchange) - 1, len(said.Calls)}
	said.Calls = append(said.Calls, session.Call{Tool: cmp.Or(b.Tool, "tool"), Input: input, Output: noResult, Files: b.Files})
}

const noResult = "[No result was recorded]"

func (r *reader) result(b session.Block) {
	at, ok := r.open[b.Call]
	if !ok { // its call was lost with a damaged line, or never recorded
		r.call(session.Block{Tool: b.Tool, Call: b.Call}, session.Reply)
		at = r.open[b.Call]
	}
	delete(r.open, b.Call)
	call := &r.Exchanges[at.exchange][at.said].Calls[at.call]
	call.Output, call.Failed = cmp.Or(b.Text, "[No output]"), b.Failed
}

// echo uses a second copy where it is the fuller one: a prompt that was first
// stored shortened, or the only record of a turn's tool results.
func (r *reader) echo(b session.Block) {
	switch {
	case b.Kind == session.Prompt:
		for i := r.unechoed; i < len(r.Exchanges); i++ {
			first := &r.Exchanges[i][0]
			if first.Kind == session.Prompt && strings.HasPrefix(b.Text, strings.TrimRight(first.Text, ".…")) {
				// Its replies follow this copy, which may be stored several prompts later.
				first.Text, r.current, r.unechoed = b.Text, i, i+1
				return
			}
		}
	case b.Kind == session.ToolResult && b.Call == "" && b.Text != "" && r.current >= 0:
		if !slices.ContainsFunc(r.Exchanges[r.current], func(s session.Said) bool {
			return slices.ContainsFunc(s.Calls, func(c session.Call) bool { return c.Input != "" })
		}) {
			r.result(b)
		}
	}
}

// Messages returns the history in the order that a new session holds it.
func (h *History) Messages() []session.Said {
	var messages []session.Said
	if h.Context != "" {
		messages = append(messages, session.Said{Kind: session.Context, Text: h.Context})
	}
	if h.Summary != "" {
		messages = append(messages, session.Said{Kind: session.Compaction, Text: h.Summary})
	}
	for _, exchange := range h.Exchanges {
		for _, said := range exchange {
			if said.Kind == session.Shell { // only a model can make a call
				said = session.Said{Kind: session.Shell, Text: said.Flat()}
			}
			if said.Kind == session.Reply && len(messages) == 0 {
				messages = append(messages, session.Said{Kind: session.Message, Text: "[The start of this conversation is not on record]"})
			}
			messages = append(messages, said)
		}
	}
	return messages
}

// Text spells out the history for a person or a model to read. The heading comes first, so
// that as another session's prompt the text is never taken for that session's own summary.
func (h *History) Text(source string) string {
	return strings.Join(slices.Insert(paragraphs(h.Messages()), 0, "[From the conversation "+source+"]"), "\n\n")
}

func paragraphs(messages []session.Said) []string {
	texts := make([]string, len(messages))
	for i, said := range messages {
		switch texts[i] = said.Flat(); said.Kind {
		case session.Reply:
			texts[i] = "[Assistant]\n" + texts[i]
		case session.Prompt, session.Shell, session.Message:
			texts[i] = "[User]\n" + texts[i]
		}
	}
	return texts
}
