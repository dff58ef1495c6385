package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/term"
)

// dialog is a box over the screen that takes the keys. Esc always closes one and changes nothing.
type dialog interface {
	press(m *model, key tea.KeyPressMsg) tea.Cmd
	draw(m *model, width, height int) sheet
}

// sheet is what a dialog shows.
type sheet struct {
	title, hint string
	lines       []string
	cursor      *tea.Cursor            // within the lines
	click       func(line int) tea.Cmd // may be nil
}

func (m *model) drawDialog(s *screen) {
	width := min(m.width-4, 84)
	sheet := m.dialog.draw(m, width, m.height-2-count(m.height >= 20)*2)
	sheet.lines = sheet.lines[:min(len(sheet.lines), m.height-2)]
	edge := func(left, text, right string) string {
		text = " " + term.Fit(text, width-2) + " "
		return paint(accent, left+"─") + text + paint(accent, strings.Repeat("─", width+1-ansi.StringWidth(text))+right)
	}
	lines := []string{edge("╭", paint(term.Bold, sheet.title), "╮")}
	for _, text := range sheet.lines {
		lines = append(lines, paint(accent, "│ ")+pad(text, width)+paint(accent, " │"))
	}
	lines = append(lines, edge("╰", dim(sheet.hint), "╯"))
	area := box{(m.width - width - 4) / 2, (m.height - len(lines)) / 3, width + 4, len(lines)}
	for i, text := range s.lines {
		s.lines[i] = dim(pad(ansi.Strip(text), m.width))
	}
	over := lipgloss.NewCompositor(lipgloss.NewLayer(strings.Join(s.lines, "\n")), lipgloss.NewLayer(strings.Join(lines, "\n")).X(area.x).Y(area.y).Z(1))
	*s = screen{cursor: sheet.cursor}
	s.fill(strings.Split(over.Render(), "\n"), m.height)
	if s.cursor != nil {
		s.cursor.X, s.cursor.Y = s.cursor.X+area.x+2, s.cursor.Y+area.y+1
	}
	m.mouse.zone(box{0, 0, m.width, m.height}, func() tea.Cmd { return m.press(tea.KeyPressMsg{Code: tea.KeyEscape}) })
	m.mouse.zone(area, func() tea.Cmd {
		if line := m.mouse.last.Y - area.y - 1; sheet.click != nil && line >= 0 && line < len(sheet.lines) {
			return sheet.click(line)
		}
		return nil
	})
}

// menu offers actions. Those that cannot work are dimmed, with the reason.
type menu struct {
	scroller
	title   string
	note    string // above the actions
	actions func() []action
}

// helpMenu lists every key, and runs any of them, for terminals that do not pass Alt on.
func helpMenu(m *model) *menu {
	return &menu{title: "Keys (here a letter works without alt)", actions: func() []action { all := m.actions(); return all[:len(all)-1] }}
}

// confirm asks before something that is hard to undo or takes long.
func confirm(title, note, label string, run func() tea.Cmd) *menu {
	return &menu{title: title, note: note, actions: func() []action {
		return []action{{keys: "y", label: label, run: run}, {keys: "n", label: "Cancel", run: does(func() {})}}
	}}
}

// confirmWithCare starts on Cancel, so that a hasty Enter does nothing.
func confirmWithCare(title, note, label string, run func() tea.Cmd) *menu {
	question := confirm(title, note, label, run)
	question.at = 1
	return question
}

func (d *menu) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	name, actions := nameOf(key), d.actions()
	d.settle(len(actions), len(actions)-d.top)
	if delta, moves := step(name, 8); moves {
		d.at = max(0, min(d.at+delta, len(actions)-1))
		return nil
	}
	if leaves(name) || name == "?" || name == "f1" || name == "ctrl+x" {
		m.dialog = nil
		return nil
	} else if name == "enter" {
		return d.choose(m, actions[d.at])
	}
	for _, spelling := range []string{name, "alt+" + name, "ctrl+" + name} {
		if a, ok := find(actions, spelling); ok {
			return d.choose(m, a)
		}
	}
	return nil
}

func (d *menu) choose(m *model, a action) tea.Cmd {
	if a.run == nil {
		return nil
	} else if a.why == nil {
		m.dialog = nil
	}
	return m.perform(a)
}

func (d *menu) draw(m *model, width, height int) sheet {
	s, actions := sheet{title: d.title, hint: "↑↓ choose · enter do it · esc back"}, d.actions()
	if d.note != "" {
		s.lines = append(wrapped(term.Plain, d.note, width, max(height-3, 1)), "")
	}
	above, visible := len(s.lines), max(height-len(s.lines), 1)
	d.settle(len(actions), visible)
	keyWidth := ansi.StringWidth(slices.MaxFunc(actions, func(a, b action) int {
		return cmp.Compare(ansi.StringWidth(a.key()), ansi.StringWidth(b.key()))
	}).key()) + 2
	for i, a := range actions[d.top:min(len(actions), d.top+visible)] {
		text := paint(strong, pad(a.key(), keyWidth)) + a.label
		if a.why != nil {
			text = dim(pad(a.key(), keyWidth) + a.label + " — " + safetext.Line(core.WithoutFlags(a.why)))
		}
		s.lines = append(s.lines, m.marked(text, width, d.top+i == d.at))
	}
	if more := len(actions) - d.top - visible; more > 0 {
		s.hint += " · " + term.Count(int64(more)) + " more ↓"
	}
	s.click = func(line int) tea.Cmd {
		if line < above {
			return nil
		}
		d.at = d.top + line - above
		return d.choose(m, actions[d.at])
	}
	return s
}
