package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/reading"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/term"
)

// page lays a trace out as a timeline.
type page struct {
	*Trace
	width, idWidth int
	style          term.Style
	lines          []string
	requests       int
}

// Lines lays the trace out for a width in cells, or with zero for a pipe.
func (t *Trace) Lines(width int, style term.Style) []string {
	p := page{Trace: t, width: cmp.Or(width, 200), style: style}
	for _, step := range t.Steps {
		p.idWidth = max(p.idWidth, len(step.Entry))
	}
	p.summary()
	for _, step := range t.Steps {
		p.step(step)
	}
	p.plan()
	p.questions()
	p.answers()
	colour := term.Yellow
	switch t.Stop.Reason {
	case completed, running:
		colour = term.Green
	case errored, interrupted:
		colour = term.Red
	}
	p.add("", style.Paint(term.Bold, "Stop: ")+style.Paint(colour, strings.ReplaceAll(t.Stop.Reason, "_", " "))+p.recorded())
	p.wrap("  ", t.Stop.Detail)
	return p.lines
}

func (p *page) add(lines ...string) {
	for _, line := range lines {
		p.lines = append(p.lines, term.Fit(strings.TrimRight(line, " "), p.width))
	}
}

func (p *page) wrap(indent, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.add(term.Wrap(indent+line, p.width)...)
	}
}

func (p *page) dim(text string) string { return p.style.Paint(term.Dim, text) }

func (p *page) recorded() string {
	if p.Stop.Recorded == nil {
		return ""
	}
	return p.dim(" (" + *p.Stop.Recorded + ")")
}

func (p *page) summary() {
	title, when, counts := fmt.Sprintf("Turn %d of %d", p.Turn, p.Turns), "", map[string]int{}
	if p.Abandoned {
		title = fmt.Sprintf("Turn %d of an abandoned branch", p.Turn)
	}
	if !p.started.IsZero() {
		when = p.started.Local().Format(time.DateTime)
	}
	for _, step := range p.Steps {
		counts[step.Kind]++
	}
	p.add("", p.style.Paint(term.Bold, term.Dotted(title, when, elapsed(p.DurationMS))),
		p.dim(term.Dotted(term.Plural(counts[request], "request"), term.Plural(counts[session.ToolCall.String()], "tool call"), tokens(p.Tokens))), "")
}

func elapsed(ms *int64) string {
	if ms == nil {
		return ""
	}
	return term.Elapsed(time.Duration(*ms) * time.Millisecond)
}

func tokens(t *session.Tokens) string {
	if t == nil {
		return ""
	}
	return term.Count(t.Total()-t.Output) + " in, " + term.Count(t.Output) + " out"
}

// row adds a line of the timeline: the entry, when it began, what happened, and how long that took.
func (p *page) row(s *Step, text string) {
	offset := elapsed(milliseconds(p.started, s.at))
	if offset != "" {
		offset = "+" + offset
	}
	p.add(p.dim(fmt.Sprintf("%-*s %8s ", p.idWidth, s.Entry, offset)) + p.style.Paint(term.Yellow, fmt.Sprintf("%7s  ", elapsed(s.DurationMS))) + text)
}

func (p *page) below(text string) { p.add(strings.Repeat(" ", p.idWidth+19) + text) }

// start returns as much of a text as could fit on a line.
func (p *page) start(text string) string { return safetext.Start(text, 8*p.width) }

func (p *page) step(s *Step) {
	paint := p.style.Paint
	switch s.Kind {
	case request:
		p.requests++
		p.row(s, paint(term.Blue, fmt.Sprintf("Request %d  ", p.requests))+p.dim(term.Dotted(s.Model, tokens(s.Tokens), s.StopReason)))
	case decision:
		p.decision(s)
	case session.ToolCall.String(), session.Shell.String():
		p.call(s)
	case session.Prompt.String(), session.Command.String():
		p.row(s, paint(term.Cyan, "┃ ")+paint(term.Bold, p.start(s.Text)))
	case session.Reply.String():
		p.row(s, "  "+cmp.Or(p.start(s.Text), p.dim("Reply")))
	case session.Failure.String(), session.Interrupt.String():
		p.row(s, paint(term.Red, "✗ "+term.Dotted(s.label, p.start(s.Text))))
	default:
		p.row(s, paint(term.Magenta, "· "+term.Dotted(s.label, p.start(s.Text))))
	}
}

func (p *page) call(s *Step) {
	mark, colour, result := p.style.Paint(term.Yellow, "? "), term.Yellow, "no result"
	if s.Result != nil {
		mark, colour, result = p.style.Paint(term.Green, "✓ "), term.Dim, p.start(*s.Result)
	}
	if s.Status == failed {
		mark, colour, result = p.style.Paint(term.Red, "✗ "), term.Red, cmp.Or(result, "failed")
	}
	if p.row(s, "  "+mark+p.style.Paint(term.Bold, cmp.Or(s.Tool, "$"))+" "+p.start(s.gist)); result != "" {
		p.below("    " + p.style.Paint(colour, result))
	}
}

func (p *page) decision(s *Step) {
	verdict := ""
	if s.Accepted != nil && *s.Accepted {
		verdict = p.style.Paint(term.Green, "accepted")
	} else if s.Accepted != nil {
		verdict = p.style.Paint(term.Red, "rejected")
	}
	if p.row(s, term.Dotted(p.style.Paint(term.Magenta, "◆ "+s.Name), verdict, s.Reason)); s.Text != "" {
		p.below("  “" + p.start(s.Text) + "”")
	}
	var rest []string
	for _, a := range reading.Arguments(s.Attributes) {
		shown := a.Name == "accepted" || strings.HasSuffix(a.Name, "_id") || slices.Contains([]string{s.Text, s.Reason, "", "null", "false", "[]"}, a.Value)
		if !shown && !strings.HasPrefix(a.Value, "{") {
			rest = append(rest, a.Name+"="+p.start(a.Value))
		}
	}
	if len(rest) > 0 {
		p.below("  " + p.dim(strings.Join(rest, "  ")))
	}
}

func (p *page) plan() {
	if len(p.Plan) > 0 {
		p.add("", p.style.Paint(term.Bold, "Plan"))
	}
	for _, step := range p.Plan {
		switch step.Status {
		case "completed":
			p.add("  " + p.style.Paint(term.Green, "✓ ") + step.Text)
		case "in_progress":
			p.add("  " + p.style.Paint(term.Yellow, "▸ ") + step.Text + p.dim(" (in progress)"))
		case "pending":
			p.add("  ○ " + step.Text)
		default:
			p.add("  ○ " + step.Text + p.dim(" ("+step.Status+")"))
		}
	}
}

func (p *page) questions() {
	if len(p.Questions) > 0 {
		p.add("", p.style.Paint(term.Bold, "Pending questions"))
	}
	for _, question := range p.Questions {
		p.wrap("  ", question.Text)
		for _, option := range question.Options {
			p.wrap("    - ", option)
		}
	}
}

func (p *page) answers() {
	a := p.Answers
	if a == nil {
		return
	}
	show := func(title string, text *string) {
		if text != nil {
			p.add("", p.style.Paint(term.Bold, title))
			p.wrap("  ", cmp.Or(*text, "(nothing)"))
		}
	}
	switch {
	case a.Differ == nil:
		show("Displayed answer", a.Displayed)
		show("Saved answer", a.Saved)
	case *a.Differ:
		show("Displayed answer", a.Displayed)
		show("Saved answer, which differs", a.Saved)
	default:
		show("Displayed and saved answer", a.Saved)
	}
}
