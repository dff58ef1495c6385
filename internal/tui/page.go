package tui

import (
	"context"
	"slices"

	"skein/internal/core"
	"skein/internal/reading"
	"skein/internal/safetext"
	"skein/internal/search"
	"skein/internal/term"
)

const (
	widestText = 120
	// A part holds so many entries before its match or its end, and stops so many lines after a match.
	excerptBefore, excerptTail, excerptAfter = 4, 40, 300
)

// page is text that is laid out to be scrolled.
type page struct {
	head    []string // stays above the lines; the last give way on a small screen
	lines   []line
	matches []int // the lines that hold the query's words
	focus   int   // the line to open at; past the last for the end
	waiting []int // a board's tasks that wait for the person
}

// line is a line of a conversation, and its place there.
type line struct {
	text  string
	entry string
	turn  int
}

// typesetting says what to lay out.
type typesetting struct {
	ref     core.Ref
	group   string // whose board, in place of a conversation
	width   int
	query   *search.Query // highlighted, and unfolded where it is found
	unfold  bool
	part    bool // only what is around the REF's entry, or else the end
	excerpt bool // a part, in brief
}

// lay makes the page. A failure becomes its last lines.
func (t typesetting) lay(ctx context.Context, look core.Look) page {
	if t.group != "" {
		return t.board(ctx, look)
	} else if t.ref.Session.Host != "" {
		return t.abroad(ctx, look.Options)
	}
	conversation, err := look.Read(ctx, t.ref)
	if err != nil {
		return page{}.failed(err, t.width)
	}
	var options reading.Options
	t.part = t.part || t.excerpt
	switch {
	case conversation.Target >= 0 && t.part:
		options.Before = excerptBefore
	case conversation.Target >= 0:
		options.Before = len(conversation.Active)
	case t.part:
		options.From = startOfTail(conversation.Active)
	}
	reader, err := reading.NewReader(look.View, conversation, options)
	if err != nil {
		return page{}.failed(err, t.width)
	}
	layout := reading.Layout{Width: min(t.width, widestText), IDWidth: conversation.ShortIDWidth(), Style: painted, Hidden: look.View.NoContent, NoIDs: t.excerpt}
	p := page{focus: -1}
	for item, err := range reading.Items(reader.Events()) {
		if err != nil {
			return p.failed(err, t.width)
		} else if ctx.Err() != nil || t.part && p.focus >= 0 && len(p.lines) > p.focus+excerptAfter {
			break
		}
		t.add(&p, &layout, item)
	}
	if p.focus < 0 && len(p.matches) > 0 {
		p.focus = p.matches[0]
	} else if p.focus < 0 {
		p.focus = len(p.lines)
	}
	if damage := conversation.Damage(); damage != "" {
		p.add(wrapped(term.Yellow, "\n"+damage, t.width, 4)...)
	}
	return p
}

func startOfTail(active []bool) int32 {
	node := len(active)
	for left := excerptTail; left > 0 && node > 0; left -= count(active[node]) {
		node--
	}
	return int32(node)
}

func (t typesetting) add(p *page, layout *reading.Layout, item reading.Item) {
	found := t.holdsWords(&item) || t.holdsWords(item.Result)
	layout.Full = t.unfold || found && !t.excerpt
	first, matched := len(p.lines), len(p.matches)
	for _, laid := range layout.Lines(item) {
		l := line{text: laid.Text}
		if laid.Entry != nil {
			l.entry, l.turn = laid.Entry.ID, laid.Entry.Turn
		} else if len(p.lines) > 0 { // a gap belongs to what it follows
			l.entry, l.turn = p.lines[len(p.lines)-1].entry, p.lines[len(p.lines)-1].turn
		}
		if found {
			var here bool
			if l.text, here = highlight(t.query, l.text); here {
				p.matches = append(p.matches, len(p.lines))
			}
		}
		p.lines = append(p.lines, l)
	}
	if first+1 < len(p.lines) && p.lines[first].text == "" {
		first++
	}
	if found && len(p.matches) == matched && first < len(p.lines) { // a phrase can straddle two lines
		p.matches = append(p.matches, first)
	}
	// Of an entry with several blocks, the first that holds the words is the place to open at.
	if item.IsTarget() && len(p.matches) > matched && !slices.Contains(p.matches, p.focus) {
		p.focus = p.matches[matched]
	} else if item.IsTarget() && p.focus < 0 {
		p.focus = first
	}
}

func (t typesetting) holdsWords(item *reading.Item) bool {
	return t.query != nil && t.query.HasText() && item != nil && item.Block != nil && len(t.query.Highlights(item.Block.Text)) > 0
}

func (p *page) add(texts ...string) {
	for _, text := range texts {
		p.lines = append(p.lines, line{text: text})
	}
}

// put adds a line that belongs to a place, and marks the query's words in it.
func (t typesetting) put(p *page, l line) {
	var found bool
	if l.text, found = highlight(t.query, term.Fit(l.text, t.width)); found {
		p.matches = append(p.matches, len(p.lines))
	}
	p.lines = append(p.lines, l)
}

func (p page) failed(err error, width int) page {
	p.add(wrapped(term.Red, safetext.Line(err.Error()), width, 6)...)
	p.focus = len(p.lines)
	return p
}

// topFor returns the first line of a window that shows a line with some of what precedes it.
func (p *page) topFor(focus, height int) int { return p.clamp(focus-height/3, height) }

func (p *page) clamp(top, height int) int { return max(0, min(top, len(p.lines)-height)) }
