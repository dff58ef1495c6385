package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/core"
)

// action is something that a key does. One table of them feeds the keys, the footer and the help.
type action struct {
	keys  string // separated by spaces; the first is shown
	label string
	hint  string // its word in the footer, if it has a place there
	why   error  // it cannot work now
	run   func() tea.Cmd
}

func (a action) key() string { key, _, _ := strings.Cut(a.keys, " "); return key }

func (m *model) perform(a action) tea.Cmd {
	if a.why != nil {
		return m.warn(a.label + ": " + core.WithoutFlags(a.why))
	}
	return a.run()
}

func find(actions []action, key string) (action, bool) {
	at := slices.IndexFunc(actions, func(a action) bool { return a.run != nil && slices.Contains(strings.Fields(a.keys), key) })
	if at < 0 {
		return action{}, false
	}
	return actions[at], true
}

// does makes an action's run of a plain change.
func does(change func()) func() tea.Cmd { return func() tea.Cmd { change(); return nil } }

// actions returns what can be done on the screen that shows.
func (m *model) actions() []action {
	var own []action
	switch {
	case m.reader != nil:
		return append(m.readerActions(), m.hideAction(), m.helpAction("? f1 ctrl+x"))
	case m.Agents:
		own = m.agentActions()
	case m.sessions.selectedGroup() != nil:
		own = append(m.groupActions(*m.sessions.selectedGroup()), m.listActions()...)
	default:
		own = append(m.sessionActions(), m.listActions()...)
	}
	help, other := "ctrl+x f1", "agents"
	if m.query().String() == "" {
		help = "? " + help
	}
	if m.Agents {
		other = "sessions"
	}
	return slices.Concat(own, m.launchActions(), []action{
		{keys: "ctrl+t shift+tab", label: "Switch to the " + other + " tab", hint: other, run: does(func() { m.Agents = !m.Agents })},
		m.hideAction(),
		{keys: "ctrl+/ ctrl+_", label: "Show or hide the preview", run: does(func() { m.preview.hidden = !m.preview.hidden })},
		{keys: "shift+↑↓", label: "Scroll the preview"},
		{keys: "↑↓", label: "Move; also ctrl+p/n, ctrl+k/j, the page keys and the wheel"},
		{keys: "esc", label: "Leave"},
		m.helpAction(help),
	})
}

func (m *model) helpAction(keys string) action {
	return action{keys: keys, label: "Help", hint: "help", run: does(func() { m.dialog = helpMenu(m) })}
}

func (m *model) hideAction() action {
	label := "Hide content, for a screen share"
	if m.Core.View.NoContent {
		label = "Show content again"
	}
	return action{keys: "ctrl+s", label: label, run: does(func() {
		m.Core.View.NoContent = !m.Core.View.NoContent
		m.look = m.look.Showing(m.Core.View)
		m.preview.page, m.agents.rows, m.agents.all = page{}, nil, nil // not even for a frame
		m.agents.known = false
		m.sessions.asked.catalog = nil // the groups came through the other view
		if m.reader != nil {
			m.reader.conceal()
		}
	})}
}

// awaitsRows reports whether the list has yet to answer what was typed.
func (m *model) awaitsRows() bool {
	if m.Agents {
		return !m.agents.known
	}
	return m.sessions.shown.question != m.question()
}

// actsBriefly reports an action that is over too soon to be announced or cancelled.
func (m *model) actsBriefly() bool { return m.action.running() && m.busy == "" }

// mustWait holds back a key that was typed ahead, so that Enter never acts on the rows of an earlier query.
func (m *model) mustWait(key tea.KeyPressMsg) bool {
	if leaves(nameOf(key)) && m.awaitsRows() && !m.actsBriefly() {
		m.held = nil
		return false
	}
	probe := *m.query()
	return len(m.held) > 0 || m.actsBriefly() || m.dialog == nil && m.reader == nil && m.awaitsRows() && !probe.edit(key)
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	name := nameOf(key)
	if m.message.text = ""; name != killKey {
		m.armed = ""
	}
	switch {
	case m.dialog != nil:
		return m.dialog.press(m, key)
	case leaves(name) && m.action.running():
		m.action.stop()
		m.refresh()
		return m.warn("Cancelled.")
	case m.reader != nil && m.reader.press(key):
		return nil
	}
	if a, ok := find(m.actions(), name); ok {
		return m.perform(a)
	}
	switch delta, moves := step(name, m.layout().list.height/m.rowHeight()); {
	case m.reader != nil:
	case moves:
		m.move(delta)
	case leaves(name):
		return tea.Quit
	case name == "shift+up":
		m.scrollPreview(-3)
	case name == "shift+down":
		m.scrollPreview(3)
	default:
		m.query().edit(key)
	}
	return nil
}

// list returns the current tab's selection and its number of rows.
func (m *model) list() (*scroller, int) {
	if m.Agents {
		return &m.agents.scroller, len(m.agents.rows)
	}
	return &m.sessions.scroller, len(m.sessions.rows)
}

func (m *model) move(delta int) {
	list, count := m.list()
	list.at = max(0, min(list.at+delta, count-1))
}
