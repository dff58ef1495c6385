package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/search"
)

const longTranscript = 4 << 20

// reader shows one conversation, or a group's board, on the whole screen.
type reader struct {
	page
	scroller
	height  int
	session *catalog.Session
	group   string // in place of a session
	entry   string // where it was opened
	find    field
	typing  bool
	unfold  bool
	anchor  anchor // the place to keep when it is laid out again

	job          job
	asked, shown readerState
}

// readerState is everything that the reader's lines depend on.
type readerState struct {
	words   string
	width   int
	unfold  bool
	part    bool // of a long conversation, to read while the whole is laid out
	view    core.View
	version any // changes when the contents may have
}

// anchor is a place that survives a new layout: a line of an entry, on a row of the screen.
type anchor struct {
	entry     string
	line, row int
	atEnd     bool
}

func (m *model) openReader(s *catalog.Session, entry, words string) {
	m.reader = &reader{session: s, entry: entry}
	m.reader.find.set(words)
}

func (m *model) syncReader() tea.Cmd {
	r, look := m.reader, m.look
	if r == nil {
		return nil
	}
	r.height = max(m.height-3, 1)
	want := readerState{r.find.String(), m.width - 3, r.unfold, false, look.View, look.Catalog}
	if r.session != nil {
		if s := look.Known(core.KeyOf(r.session)); s != nil && r.session.Host == "" {
			r.session = s
		}
		want.version = r.session.Source.Stamp
		want.part = r.shown.width == 0 && r.session.Host == "" && r.session.Source.Size >= longTranscript
	}
	grown := r.asked
	if grown.version = want.version; want == r.asked || want == grown && r.job.running() {
		return nil
	}
	r.asked = want
	t := typesetting{ref: core.Ref{Session: r.session, Entry: r.entry}, group: r.group, width: want.width, unfold: want.unfold, part: want.part}
	t.query, _ = search.Parse(want.words, false) // a query that is not valid finds nothing
	return r.job.start(m.ctx, func(ctx context.Context) update {
		p := t.lay(ctx, look)
		return func(*model) tea.Cmd { r.show(p, want); return nil }
	})
}

func (r *reader) show(p page, state readerState) {
	r.mark()
	before := r.shown
	r.page, r.shown = p, state
	first := slices.IndexFunc(r.lines, func(l line) bool { return l.entry == r.anchor.entry })
	switch {
	case before.width == 0 || first < 0:
		r.jump(r.focus)
	case r.anchor.atEnd:
		r.jump(len(r.lines))
	default:
		r.at = first + r.anchor.line
		r.top = r.at - r.anchor.row
		r.settle(len(r.lines), r.height)
	}
	if before.width != 0 && before.words != state.words {
		r.nextMatch(0)
	}
}

func (r *reader) mark() {
	if r.at < len(r.lines) {
		entry := r.lines[r.at].entry
		r.anchor = anchor{entry, r.at - slices.IndexFunc(r.lines, func(l line) bool { return l.entry == entry }), r.at - r.top, r.at == len(r.lines)-1}
	}
}

// conceal empties the screen until it is laid out again.
func (r *reader) conceal() { r.mark(); r.page = page{} }

func (r *reader) jump(to int) {
	r.at, r.top = to, r.topFor(to, r.height)
	r.settle(len(r.lines), r.height)
}

// scroll moves the text, and the cursor with it. At either end the cursor goes on alone.
func (r *reader) scroll(delta int) {
	r.top, r.at = r.clamp(r.top+delta, r.height), r.at+delta
	r.settle(len(r.lines), r.height)
}

// nextMatch goes to the match after the cursor, before it or, with zero, at or after it. It wraps around.
func (r *reader) nextMatch(direction int) {
	if len(r.matches) > 0 {
		next, on := slices.BinarySearch(r.matches, r.at)
		if direction < 0 || on {
			next += direction
		}
		r.jump(r.matches[(next+len(r.matches))%len(r.matches)])
	}
}

// turn returns the lines of the turn that holds a line.
func (r *reader) turn(at int) (first, last int) {
	for first = at; first > 0 && at < len(r.lines) && r.lines[first-1].turn == r.lines[at].turn; {
		first--
	}
	for last = at; last+1 < len(r.lines) && r.lines[last+1].turn == r.lines[at].turn; {
		last++
	}
	return first, last
}

func (r *reader) nextTurn(direction int) {
	to, _ := r.turn(max(r.at-1, 0))
	if direction > 0 {
		_, last := r.turn(r.at)
		to = min(last+1, len(r.lines)-1)
	}
	r.at, r.top = to, r.clamp(to, r.height)
	r.settle(len(r.lines), r.height)
}

// press handles typing and scrolling, and reports whether the key was one of those.
func (r *reader) press(key tea.KeyPressMsg) bool {
	name := nameOf(key)
	if r.typing {
		if leaves(name) {
			r.find.set("")
		}
		if r.typing = !leaves(name) && name != "enter"; !r.typing || r.find.edit(key) {
			return true
		}
	}
	delta, ok := step(name, r.height)
	if !ok {
		delta, ok = map[string]int{
			"j": 1, "k": -1, "space": r.height - 1, "b": 1 - r.height, "d": r.height / 2, "u": -r.height / 2, "ctrl+d": r.height / 2, "ctrl+u": -r.height / 2,
			"g": -len(r.lines), "home": -len(r.lines), "G": len(r.lines), "end": len(r.lines),
		}[name]
	}
	r.scroll(delta)
	return ok
}
