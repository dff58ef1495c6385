package carry

import (
	"cmp"
	"slices"
	"strings"

	"skein/internal/session"
)

// beforeSummary is how many tokens of the turns before a CLI's own summary stay
// with it. CLIs leave about that much out of their summaries, to keep it word for word.
const beforeSummary = 20_000

const noResult = "[No result was recorded]"

// reader puts steps together into a history.
type reader struct {
	*History
	current   int      // the exchange that replies join, or -1
	unechoed  int      // the first exchange whose prompt may still be repeated
	typed     []string // each exchange's prompt, as stored
	open      map[string]place
	summaries int                // how many it has passed
	overflow  func(session.Said) // if set, it is given each message that is let go
}

// place is where a call waits for its result.
type place struct {
	exchange, said, call int
	shortened            bool
}

func newReader() *reader { return &reader{History: &History{}, open: map[string]place{}, current: -1} }

func (r *reader) read(steps []step) {
	for _, s := range steps {
		for _, p := range s.pieces {
			if p.echo {
				r.echo(p)
			} else {
				r.piece(p)
			}
		}
	}
}

func (r *reader) piece(p piece) {
	blank := strings.TrimSpace(p.text) == ""
	switch r.Lost.Secrets += p.secrets; p.kind {
	case session.Prompt:
		if r.current = -1; blank {
			p.text = "[An attachment that could not be carried]"
		}
		r.add(session.Said{Kind: session.Prompt, Text: p.text})
		if !blank {
			r.typed[r.current] = p.typed
		}
	case session.Context:
		if p.tool != "" { // a named record of state, which each later one replaces
			r.Context = p.text
		} else if !blank {
			r.add(session.Said{Kind: session.Message, Text: p.text})
		}
	case session.Compaction:
		if !blank {
			r.summarised(p.text)
		}
	case session.Reply, session.Message:
		if !blank {
			r.add(session.Said{Kind: p.kind, Text: p.text})
		}
	case session.Shell:
		r.add(session.Said{Kind: session.Shell, Text: "I ran a command myself."})
		p.tool = "shell"
		r.call(p, session.Shell)
	case session.ToolCall:
		r.call(p, session.Reply)
	case session.ToolResult:
		r.result(p)
	case session.Thinking:
		r.Lost.Reasoning++
	case session.Image:
		r.Lost.Images++
	}
}

func (r *reader) add(said session.Said) {
	if r.current < 0 {
		r.current, r.Exchanges, r.typed = len(r.Exchanges), append(r.Exchanges, nil), append(r.typed, "")
	}
	r.Exchanges[r.current] = append(r.Exchanges[r.current], said)
}

// call joins the last message, unless that is another's or has had its results.
func (r *reader) call(p piece, by session.Kind) {
	joins := false
	if r.current >= 0 {
		last := r.Exchanges[r.current][len(r.Exchanges[r.current])-1]
		joins = last.Kind == by && !slices.ContainsFunc(last.Calls, func(c session.Call) bool { return c.Output != noResult })
	}
	if !joins {
		r.add(session.Said{Kind: by})
	}
	if p.shortened {
		r.Lost.Shortened++
	}
	exchange := r.Exchanges[r.current]
	said := &exchange[len(exchange)-1]
	r.open[p.call] = place{r.current, len(exchange) - 1, len(said.Calls), p.shortened}
	said.Calls = append(said.Calls, session.Call{Tool: cmp.Or(p.tool, "tool"), Input: p.text, Output: noResult, Files: p.files})
}

func (r *reader) result(p piece) {
	at, ok := r.open[p.call]
	if !ok { // its call was lost with a damaged line, or never recorded
		r.call(piece{tool: p.tool, call: p.call}, session.Reply)
		at = r.open[p.call]
	}
	if delete(r.open, p.call); p.shortened && !at.shortened {
		r.Lost.Shortened++
	}
	call := &r.Exchanges[at.exchange][at.said].Calls[at.call]
	call.Output, call.Failed = cmp.Or(p.text, "[No output]"), p.failed
}

// echo uses a second copy where it is the fuller one: a prompt that was first
// stored shortened, or the only record of a turn's tool results.
func (r *reader) echo(p piece) {
	switch {
	case p.kind == session.Prompt:
		for i := r.unechoed; i < len(r.Exchanges); i++ {
			if first := &r.Exchanges[i][0]; r.typed[i] != "" && strings.HasPrefix(p.typed, strings.TrimRight(r.typed[i], ".…")) {
				if first.Text == r.typed[i] { // else its secrets are counted already
					r.Lost.Secrets += p.secrets
				}
				// Its replies follow this copy, which may be stored several prompts later.
				first.Text, r.current, r.unechoed = p.text, i, i+1
				return
			}
		}
	case p.kind == session.ToolResult && p.text != "" && r.current >= 0:
		if !slices.ContainsFunc(r.Exchanges[r.current], func(s session.Said) bool {
			return slices.ContainsFunc(s.Calls, func(c session.Call) bool { return c.Input != "" })
		}) {
			r.Lost.Secrets += p.secrets
			r.result(p)
		}
	}
}
