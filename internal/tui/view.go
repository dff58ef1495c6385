package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"skein/internal/term"
)

// box is a rectangle of cells.
type box struct{ x, y, width, height int }

func (b box) holds(x, y int) bool { return x >= b.x && x < b.x+b.width && y >= b.y && y < b.y+b.height }

// layout is where the parts of a tab go. A small screen does without the heading, the rule, the footer and then the preview.
type layout struct {
	list, preview          box
	beside                 bool // the preview is to the right of the list, not below it
	ruled, headed, footing bool
}

func (m *model) layout() (l layout) {
	l.ruled, l.footing, l.headed = m.height >= 14, m.height >= 14, m.height >= 20
	top, bottom := 2+count(l.ruled)+count(l.headed), m.height-count(l.footing)
	l.list = box{0, top, m.width, max(bottom-top, 0)}
	switch {
	case m.preview.hidden:
	case m.width >= 130:
		l.beside, l.list.width = true, m.width*54/100
		l.preview = box{l.list.width + 2, top - count(l.headed), m.width - l.list.width - 3, l.list.height + count(l.headed)}
	case l.list.height >= 11:
		l.list.height = max(6, l.list.height/4*2)
		l.preview = box{2, top + l.list.height + 1, m.width - 3, bottom - top - l.list.height - 1}
	}
	return l
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// screen is a frame in the making.
type screen struct {
	lines  []string
	cursor *tea.Cursor
}

// fill adds lines, cut or padded to a height.
func (s *screen) fill(lines []string, height int) {
	for i := range height {
		s.lines = append(s.lines, lineAt(lines, i))
	}
}

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}

func (m *model) View() tea.View {
	var s screen
	m.mouse.zones = nil
	switch {
	case m.width == 0:
	case m.width < 24 || m.height < 5:
		s.lines = []string{"Too small"}
	default:
		if m.reader != nil {
			m.drawReader(&s)
		} else {
			m.drawTab(&s)
		}
		if m.dialog != nil {
			m.drawDialog(&s)
		}
		m.drawMessage(&s)
	}
	view := tea.NewView(strings.Join(s.lines, "\n"))
	view.AltScreen, view.ReportFocus, view.MouseMode, view.Cursor = true, true, tea.MouseModeCellMotion, s.cursor
	return view
}

func (m *model) drawTab(s *screen) {
	l := m.layout()
	placeholder, tally, draw := "Search everything that was said or run", m.tally, m.sessionLines
	if m.Agents {
		placeholder, tally, draw = "Filter agents", m.agentTally, m.agentLines
	}
	counted := " " + tally() + " "
	typed, x := m.query().view(m.width-3-ansi.StringWidth(counted), placeholder)
	s.lines, s.cursor = []string{m.tabs(), apart(paint(strong, "❯ ")+typed, counted, m.width)}, tea.NewCursor(2+x, 1)
	if l.ruled {
		s.lines = append(s.lines, m.topRule(l))
	}
	heading, rows := draw(l.list)
	if l.headed {
		rows = append([]string{heading}, rows...)
	}
	preview := m.previewLines(l.preview)
	if l.beside {
		for i := range l.preview.height {
			s.lines = append(s.lines, pad(lineAt(rows, i), l.list.width)+dim("│ ")+lineAt(preview, i))
		}
	} else if s.fill(rows, l.list.height+count(l.headed)); l.preview.height > 0 {
		s.lines = append(s.lines, rule(m.width))
		s.fill(indented(preview), l.preview.height)
	}
	if l.footing {
		s.lines = append(s.lines, m.footer())
	}
}

// strip is a line of pieces that can each be clicked.
type strip struct {
	text  string
	runs  []func() tea.Cmd
	edges [][2]int
}

func (s *strip) add(text string, run func() tea.Cmd) {
	from := s.width()
	if s.text += text; run != nil {
		s.runs, s.edges = append(s.runs, run), append(s.edges, [2]int{from, s.width()})
	}
}

func (s *strip) width() int { return ansi.StringWidth(s.text) }

func (s *strip) place(m *model, x, y int) string {
	for i, edges := range s.edges {
		m.mouse.zone(box{x + edges[0], y, edges[1] - edges[0], 1}, s.runs[i])
	}
	return s.text
}

func (m *model) tabs() string {
	var left, right strip
	tab := func(name string, agents bool) {
		colour := term.Dim
		if agents == m.Agents {
			colour = strong + ";" + reverse
		}
		left.add(paint(colour, " "+name+" "), does(func() { m.Agents = agents }))
		left.add(" ", nil)
	}
	tab("Sessions", false)
	if count := len(m.agents.all); count > 0 {
		tab(fmt.Sprint("Agents ", count), true)
	} else {
		tab("Agents", true)
	}
	left.add(m.agents.alert(), does(func() { m.Agents = true }))
	if m.Demo {
		right.add(paint(term.Yellow, "demo")+"  ", nil)
	}
	if m.Core.View.NoContent {
		right.add(paint(term.Yellow, "content hidden")+"  ", m.hideAction().run)
	}
	if room := m.width - left.width() - right.width(); !m.Agents {
		if room >= 24 || m.sessions.side.orchestration {
			right.add(m.sideSwitch(room >= 44)+dim(" · "), m.switchSide)
		}
		right.add(paint(accent, m.sessions.scope.String())+" ", m.cycleScope)
	}
	if right.width() > m.width {
		right = strip{}
	}
	return apart(left.place(m, 0, 0), right.place(m, m.width-right.width(), 0), m.width)
}

// topRule doubles as the progress bar.
func (m *model) topRule(l layout) string {
	if p := m.progress; p.total > 0 {
		label := fmt.Sprintf(" %s %d%% ", p.task, 100*p.done/p.total)
		room := max(m.width-len(label), 0)
		done := room * p.done / p.total
		return term.Fit(paint(accent, strings.Repeat("━", done))+rule(room-done)+paint(accent, label), m.width)
	} else if l.beside {
		return rule(l.list.width) + dim("┬") + rule(m.width-l.list.width-1)
	}
	return rule(m.width)
}

// footer shows as many keys as fit, and always the one for help.
func (m *model) footer() string {
	var left, right strip
	actions := m.actions()
	spell := func(a action) string {
		key := strings.Replace(a.key(), "ctrl+", "^", 1)
		if a.why != nil {
			return " " + dim(key+" "+a.hint) + " "
		}
		return " " + paint(term.Bold, key) + " " + dim(a.hint) + " "
	}
	help := actions[len(actions)-1]
	right.add(spell(help), help.run)
	for _, a := range actions[:len(actions)-1] {
		if a.hint != "" && left.width()+ansi.StringWidth(spell(a))+right.width() <= m.width {
			left.add(spell(a), func() tea.Cmd { return m.perform(a) })
		}
	}
	return apart(left.place(m, 0, m.height-1), right.place(m, m.width-right.width(), m.height-1), m.width)
}

// drawMessage covers the last lines with what there is to say.
func (m *model) drawMessage(s *screen) {
	text, colour := m.message.text, m.message.colour
	switch {
	case text != "" && colour == term.Red:
		text = "✗ " + text
	case text == "" && m.action.running() && m.busy != "":
		text, colour = m.busy+"… (esc cancels)", accent
	case text == "":
		return
	}
	lines := wrapped(colour, text, m.width-2, 3)
	for i, line := range lines {
		s.lines[len(s.lines)-len(lines)+i] = " " + line
	}
}
