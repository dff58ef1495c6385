package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
)

const doubleClick = 400 * time.Millisecond

// mouse holds what the last frame offered to click. A later zone covers an earlier one.
type mouse struct {
	zones   []zone
	last    tea.Mouse
	clicked time.Time
	double  bool
}

type zone struct {
	box
	run func() tea.Cmd
}

func (m *mouse) zone(area box, run func() tea.Cmd) { m.zones = append(m.zones, zone{area, run}) }

// rowZone lets a click select a row, and a double click accept it.
func (m *model) rowZone(area box, y, index int) {
	m.mouse.zone(box{area.x, y, area.width, m.rowHeight()}, func() tea.Cmd {
		list, _ := m.list()
		if again := list.at == index; again && m.mouse.double {
			return m.press(tea.KeyPressMsg{Code: tea.KeyEnter})
		}
		list.at = index
		return nil
	})
}

func (m *model) point(msg tea.MouseMsg) tea.Cmd {
	at := msg.Mouse()
	if _, click := msg.(tea.MouseClickMsg); click && at.Button == tea.MouseLeft {
		m.mouse.double = at == m.mouse.last && time.Since(m.mouse.clicked) < doubleClick
		m.mouse.last, m.mouse.clicked, m.message.text = at, time.Now(), ""
		for _, z := range slices.Backward(m.mouse.zones) {
			if z.holds(at.X, at.Y) {
				return z.run()
			}
		}
	}
	delta, key := 1, tea.KeyDown
	if at.Button == tea.MouseWheelUp {
		delta, key = -1, tea.KeyUp
	}
	switch {
	case at.Button != tea.MouseWheelUp && at.Button != tea.MouseWheelDown:
	case m.dialog != nil:
		return m.dialog.press(m, tea.KeyPressMsg{Code: key})
	case m.reader != nil:
		m.reader.scroll(3 * delta)
	case m.layout().preview.holds(at.X, at.Y):
		m.scrollPreview(3 * delta)
	default:
		m.move(delta)
	}
	return nil
}
