package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/search"
	"skein/internal/term"
)

// reader shows one conversation on the whole screen.
type reader struct {
	page
	scroller
	height  int
	session *catalog.Session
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
	words  string
	width  int
	unfold bool
	view   core.View
	stamp  uint64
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
	if s := look.Known(core.KeyOf(r.session)); s != nil && r.session.Host == "" {
		r.session = s
	}
	r.height = max(m.height-3, 1)
	want := readerState{r.find.String(), m.width - 3, r.unfold, look.View, r.session.Source.Stamp}
	grown := r.asked
	if grown.stamp = want.stamp; want == r.asked || want == grown && r.job.running() {
		return nil
	}
	r.asked = want
	t := typesetting{ref: core.Ref{Session: r.session, Entry: r.entry}, width: want.width, unfold: want.unfold}
	t.query, _ = search.Parse(want.words, false) // a query that is not valid finds nothing
	return r.job.start(m.ctx, func(ctx context.Context) update {
		p := t.conversation(ctx, look)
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
func (r *reader) press(m *model, key tea.KeyPressMsg) bool {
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

func (m *model) readerActions() []action {
	r := m.reader
	var noMatch error
	if len(r.matches) == 0 {
		noMatch = errors.New("nothing is found; / searches")
	}
	ref, turn, obstacles := core.Ref{Session: r.session}, 0, m.obstacles(r.session)
	if _, last := r.turn(r.at); last < len(r.lines) {
		ref.Entry, turn = r.lines[last].entry, r.lines[last].turn
	}
	if ref.Entry == "" {
		obstacles.Derive = cmp.Or(obstacles.Derive, errors.New("no turn is selected"))
	}
	return []action{
		{keys: "esc q ctrl+o ctrl+c ctrl+g", label: "Back to the list", hint: "back", run: does(func() { r.job.stop(); m.reader = nil })},
		{keys: "f ctrl+f", label: "Fork from the end of this turn", hint: fmt.Sprint("fork after turn ", turn), why: obstacles.Derive,
			run: does(func() { m.askFork(ref, fmt.Sprint("Fork after turn ", turn)) })},
		{keys: "/", label: "Search in this conversation", hint: "search", run: does(func() { r.typing = true; r.find.set("") })},
		{keys: "n", label: "Next match", hint: "next", why: noMatch, run: does(func() { r.nextMatch(1) })},
		{keys: "N", label: "Previous match", why: noMatch, run: does(func() { r.nextMatch(-1) })},
		{keys: "] right", label: "Next turn", hint: "turn", run: does(func() { r.nextTurn(1) })},
		{keys: "[ left", label: "Previous turn", run: does(func() { r.nextTurn(-1) })},
		{keys: "o", label: "Unfold or fold tool output and thinking", hint: "unfold", run: does(func() { r.unfold = !r.unfold })},
		m.resumeAction(r.session, obstacles),
		{keys: "↑↓", label: "Scroll; also j/k, space/b, d/u, g/G and the wheel"},
	}
}

func (m *model) drawReader(s *screen) {
	r, place := m.reader, "Reading…"
	if r.at < len(r.lines) {
		if place = fmt.Sprint(100*(r.at+1)/len(r.lines), "%"); r.lines[r.at].turn > 0 {
			place = fmt.Sprint("turn ", r.lines[r.at].turn, " · ", place)
		}
	}
	s.lines = []string{apart(" "+paint(term.Magenta, r.session.Harness.Info().Program)+"  "+m.title(r.session, true), dim("  "+place+" "), m.width), rule(m.width)}
	if r.typing || r.find.String() != "" {
		tally := " " + term.Count(int64(len(r.matches))) + " found "
		if at, on := slices.BinarySearch(r.matches, r.at); on {
			tally = fmt.Sprintf(" %d of %d ", at+1, len(r.matches))
		}
		typed, x := r.find.view(m.width-8-len(tally), "")
		s.lines[1] = paint(strong, " / ") + typed + " " + rule(m.width-4-ansi.StringWidth(typed)-len(tally)) + dim(tally)
		if r.typing {
			s.cursor = tea.NewCursor(3+x, 1)
		}
	}
	var lines []string
	first, last := r.turn(r.at)
	for i := r.top; i < min(r.top+r.height, len(r.lines)); i++ {
		gutter := "  "
		if i == r.at {
			gutter = paint(accent, "▌ ")
		} else if i >= first && i <= last {
			gutter = dim("▏ ")
		}
		m.mouse.zone(box{0, 2 + len(lines), m.width, 1}, does(func() { r.at = i }))
		lines = append(lines, gutter+term.Fit(r.lines[i].text, m.width-2))
	}
	s.fill(lines, r.height)
	s.lines = append(s.lines, m.footer())
}
