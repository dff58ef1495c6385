package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"skein/internal/core"
	"skein/internal/term"
)

// unit is what the reader steps through.
func (r *reader) unit() string {
	if r.session == nil {
		return "task"
	}
	return "turn"
}

func (m *model) readerActions() []action {
	r := m.reader
	var noMatch error
	if len(r.matches) == 0 {
		noMatch = errors.New("nothing is found; / searches")
	}
	actions := []action{
		{keys: "esc q ctrl+o ctrl+c ctrl+g", label: "Back to the list", hint: "back", run: does(func() { r.job.stop(); m.reader = nil })},
		{keys: "/", label: "Search in this text", hint: "search", run: does(func() { r.typing = true; r.find.set("") })},
		{keys: "n", label: "Next match", hint: "next", why: noMatch, run: does(func() { r.nextMatch(1) })},
		{keys: "N", label: "Previous match", why: noMatch, run: does(func() { r.nextMatch(-1) })},
		{keys: "] right", label: "Next " + r.unit(), hint: r.unit(), run: does(func() { r.nextTurn(1) })},
		{keys: "[ left", label: "Previous " + r.unit(), run: does(func() { r.nextTurn(-1) })},
		{keys: "o", label: "Unfold or fold what is long", hint: "unfold", run: does(func() { r.unfold = !r.unfold })},
		{keys: "↑↓", label: "Scroll; also j/k, space/b, d/u, g/G and the wheel"},
	}
	if r.session == nil {
		return slices.Insert(actions, 1, m.unblockAction())
	}
	ref, turn, obstacles := core.Ref{Session: r.session}, 0, m.obstacles(r.session)
	if _, last := r.turn(r.at); last < len(r.lines) {
		ref.Entry, turn = r.lines[last].entry, r.lines[last].turn
	}
	if ref.Entry == "" {
		obstacles.Derive = cmp.Or(obstacles.Derive, errors.New("no turn is selected"))
	}
	return slices.Insert(actions, 1,
		action{keys: "f ctrl+f", label: "Fork from the end of this turn", hint: fmt.Sprint("fork after turn ", turn), why: obstacles.Derive,
			run: does(func() { m.askFork(ref, fmt.Sprint("Fork after turn ", turn)) })},
		m.resumeAction(r.session, obstacles))
}

func (m *model) drawReader(s *screen) {
	r, place := m.reader, "Reading…"
	if r.shown.part {
		place = "Reading the rest…"
	} else if r.at < len(r.lines) {
		if place = fmt.Sprint(100*(r.at+1)/len(r.lines), "%"); r.lines[r.at].turn > 0 {
			place = fmt.Sprint(r.unit(), " ", r.lines[r.at].turn, " · ", place)
		}
	}
	title := paint(term.Bold, "Board of "+r.group)
	if r.session != nil {
		title = paint(term.Magenta, r.session.Harness.Info().Program) + "  " + m.title(r.session, true)
	}
	s.lines = []string{apart(" "+title, dim("  "+place+" "), m.width), rule(m.width)}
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
