package reading

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skein/internal/core"
	"skein/internal/session"
	"skein/internal/term"
)

// Line is one line of a terminal, and the entry that it shows, if any.
type Line struct {
	Text  string
	Entry *Entry
}

// Layout turns the items of one conversation, in order, into lines.
type Layout struct {
	Width   int // in cells; zero wraps nothing
	IDWidth int // the margin that holds entry ids; see Transcript.ShortIDWidth
	Style   term.Style
	Full    bool // fold nothing but boilerplate
	Hidden  bool // the view hides all text
	NoIDs   bool // leave the entries' ids out

	lines    []Line
	entry    *Entry // whose lines are being added
	named    *Entry // whose id was shown last
	previous group
}

// group is a sort of item. Blank lines part the groups, and the items of all but tools.
type group uint8

const (
	heading group = iota + 1
	apart
	tools
)

// Header returns the lines that open a conversation.
func (l *Layout) Header(view core.View, v core.Conversation) []Line {
	l.lines, l.entry = nil, nil
	l.add(l.Style.Paint(term.Bold, term.Fit(view.Title(v.Session), cmp.Or(l.Width, pipeWidth))))
	for _, line := range term.Wrap(About(view, v), l.Width) {
		l.add(l.Style.Paint(term.Dim, line))
	}
	l.previous = apart
	return l.lines
}

// About says on one line whose conversation this is.
func About(view core.View, v core.Conversation) string {
	s, helper := v.Session, ""
	if v.Source().IsHelper() {
		helper = "a subagent's transcript"
	}
	return view.Label(term.Dotted(s.Harness.Info().Program+":"+s.ShortID, view.Host, helper, s.CWD, s.Summary().Branch))
}

// Lines returns the lines of the next item, none wider than Width.
func (l *Layout) Lines(item Item) []Line {
	l.lines, l.entry = nil, item.Entry
	switch {
	case item.Heading:
		l.space(heading)
		title := "── " + item.Entry.Title() + " "
		rule := strings.Repeat("─", max(2, l.Width-ansi.StringWidth(title)))
		l.add(l.Style.Paint(term.Dim, title+rule))
	case item.Note != "":
		l.space(apart)
		l.wrap("", term.Magenta, item.Note)
	case item.Block != nil:
		l.block(item)
	}
	return l.lines
}

func (l *Layout) space(next group) {
	if l.previous != 0 && l.previous != heading && (next != tools || l.previous != tools) {
		l.lines = append(l.lines, Line{})
	}
	l.previous = next
}

func (l *Layout) whole() bool { return l.Full || l.entry.Target }

func (l *Layout) block(item Item) {
	b, paint := item.Block, l.Style.Paint
	text := strings.Trim(b.Text, "\n")
	if l.Hidden {
		text = "(hidden)"
	}
	switch b.Kind {
	case session.Prompt, session.Command:
		l.space(apart)
		l.wrap(paint(term.Cyan, "┃ "), term.Bold, text)
	case session.Reply:
		l.space(apart)
		l.markdown(text)
	case session.Shell:
		l.space(apart)
		l.wrap(paint(term.Cyan, "┃ "), term.Bold, "$ "+text)
	case session.ToolCall:
		l.call(item)
	case session.ToolResult:
		l.space(tools)
		l.fit(paint(term.Dim, "↳ "+b.Label()+" "+b.Gist))
		l.result(b)
	case session.Thinking:
		l.folded("∴ ", term.Dim, b, l.whole())
	case session.Compaction:
		l.space(apart)
		l.wrap("", term.Magenta, "≡ "+b.Label())
		l.excerpt(term.Dim, b.Text)
	case session.Message, session.Context:
		l.space(apart)
		l.fit(paint(term.Blue, "◇ "+b.Label()))
		l.excerpt(term.Plain, b.Text)
	case session.Failure, session.Interrupt:
		l.space(apart)
		l.fit(paint(term.Red, "✗ "+b.Label()))
		l.excerpt(term.Red, b.Text)
	default:
		l.folded("· ", term.Dim, b, l.entry.Target || l.Full && !boilerplate.Has(b.Kind))
	}
	if item.Result != nil {
		l.entry = item.Result.Entry
		l.result(item.Result.Block)
	}
}

func (l *Layout) call(item Item) {
	b, paint := item.Block, l.Style.Paint
	l.space(tools)
	mark := paint(term.Green, "▸ ")
	if item.Result != nil && item.Result.Block.Failed {
		mark = paint(term.Red, "✗ ")
	}
	if mark += paint(term.Bold, b.Label()); l.whole() {
		l.fit(mark)
		l.wrap("  ", term.Plain, strings.Trim(b.Text, "\n"))
	} else {
		l.fit(mark + " " + b.Gist)
	}
}

func (l *Layout) result(b *Block) {
	colour, text := term.Dim, b.Text
	if b.Failed {
		colour, text = term.Red, cmp.Or(strings.TrimSpace(text), "(failed)")
	} else if l.entry.Target {
		colour, text = term.Plain, cmp.Or(strings.TrimSpace(text), "(no output)")
	}
	l.excerpt(colour, text)
}

// folded shows a block as its label and first words, or opens it.
func (l *Layout) folded(mark string, colour term.Colour, b *Block, open bool) {
	l.space(tools)
	if open {
		l.fit(l.Style.Paint(colour, mark+b.Label()))
		l.excerpt(colour, b.Text)
		return
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(b.Text), "\n")
	if first != "" {
		first = ": " + strings.Trim(first, "*")
	}
	if rest != "" {
		first += " …"
	}
	l.fit(l.Style.Paint(colour, mark+b.Label()+first))
}
