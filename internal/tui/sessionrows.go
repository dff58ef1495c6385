package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/term"
)

const harnessWidth = 8

// columns are the widths of what follows a title. Zero drops one, which happens before a title is cut short.
type columns struct{ title, folder, human, active, state int }

func (m *model) columns(width int) columns {
	c := columns{active: 5}
	for _, r := range m.visibleRows() {
		c.state = max(c.state, ansi.StringWidth(m.rowState(r))+2)
	}
	if c.state == 2 {
		c.state = 0
	}
	rest := width - 3 - harnessWidth - 2 - c.active - c.state
	if rest >= 100 {
		c.folder = 26
	} else if rest >= 38 {
		c.folder = min(max(m.sessions.folderWidth, len("FOLDER")), rest/4, 18) + 2
	}
	if rest >= 54 {
		c.human = 5
	}
	c.title = rest - c.folder - c.human
	return c
}

// rowHeight is two while each row has a match to show below it.
func (m *model) rowHeight() int {
	if m.Agents && m.layout().list.width < 100 && m.layout().list.height >= 2*len(m.agents.rows) {
		return 2
	} else if !m.Agents && m.sessions.searching() && !m.Core.View.NoContent && m.layout().list.height >= 6 {
		return 2
	}
	return 1
}

func (m *model) visibleRows() []row {
	l, visible := &m.sessions, m.layout().list.height/m.rowHeight()
	l.settle(len(l.rows), visible)
	return l.rows[l.top:min(len(l.rows), l.top+visible)]
}

// sessionLines returns the columns' heading and the rows that show.
func (m *model) sessionLines(area box) (heading string, lines []string) {
	l, c := &m.sessions, m.columns(area.width)
	if len(l.rows) == 0 {
		return "", m.noSessions(area.width)
	}
	for i, r := range m.visibleRows() {
		selected, y := l.top+i == l.at, area.y+len(lines)
		for _, text := range m.drawnRow(r, c, selected, area.width-3)[:m.rowHeight()] {
			lines = append(lines, m.marked(text, area.width, selected))
		}
		if m.rowZone(area, y, l.top+i); r == (row{}) {
			m.mouse.zone(box{area.x, y, area.width, 1}, does(l.toggleDelegates))
		}
		if r.Relative != nil && len(r.Children) > 0 {
			m.mouse.zone(box{area.x + 2 + harnessWidth + 1, y, 2*r.Depth + 5, 1}, does(func() { l.setOpen(r.Session, !r.open) }))
		}
	}
	return dim(spaces(2+harnessWidth+2) + pad("SESSION", c.title) + pad("", c.state) + pad("  FOLDER", c.folder) +
		pad("  YOU", c.human) + " LAST"), lines
}

// rowLook is everything that a row's lines depend on, within one answer.
type rowLook struct {
	row
	columns
	selected bool
	state    string
	view     core.View
}

// drawnRow remembers rowLines, so that a frame that only echoes a key is quick.
func (m *model) drawnRow(r row, c columns, selected bool, width int) []string {
	key, l := rowLook{r, c, selected, m.rowState(r), m.Core.View}, &m.sessions
	if l.drawn == nil || len(l.drawn) > 1000 {
		l.drawn = map[rowLook][]string{}
	}
	if l.drawn[key] == nil {
		l.drawn[key] = m.rowLines(r, c, selected, width)
	}
	return l.drawn[key]
}

// rowLines returns a row, and the line that shows its match.
func (m *model) rowLines(r row, c columns, selected bool, width int) []string {
	if r.group != nil {
		return m.groupRow(r.group, c, selected)
	} else if r.Relative == nil {
		return []string{spaces(harnessWidth+2) + paint(accent, m.sessions.revealLabel()), ""}
	}
	s, query := r.Session, m.sessions.result.Query
	title, _ := highlight(query, m.title(s, selected))
	lead, tail := branchMark(r)+chip(s.Membership, m.sessions.colourOf(s.Membership.Group)), m.marks(s)
	title = lead + term.Fit(title, c.title-ansi.StringWidth(lead+tail)) + tail
	line := paint(term.Magenta, pad(s.Harness.Info().Program, harnessWidth+2)) + pad(title, c.title) + padLeft(m.state(s), c.state) + m.place(c, s.CWD)
	if c.human > 0 {
		line += dim(padLeft(term.Age(s.LastPrompt(), m.look.Now), c.human))
	}
	line += padLeft(term.Age(s.LastActive, m.look.Now), c.active)
	matches := m.sessions.matches[s]
	if len(matches) == 0 {
		return []string{line, ""}
	}
	best := matches[0]
	for _, match := range matches { // the title is on the line above
		if best.Kind == "title" || best.Kind == "name" {
			best = match
		}
	}
	if best.Kind == "title" || best.Kind == "name" {
		best.Kind, best.Text = "prompt", s.FirstPrompt()
	}
	return []string{line, term.Fit(m.snippet(harnessWidth+2+2*r.Depth, best.Kind, best.Text, width), width)}
}

func (m *model) snippet(indent int, kind, text string, width int) string {
	query, lead := m.sessions.result.Query, spaces(indent)+strings.ReplaceAll(kind, "_", " ")+": "
	text, _ = highlight(query, dim(lead+query.Focus(m.Core.View.Line(text), width-len(lead))))
	return text
}

func (m *model) place(c columns, dir string) string {
	if c.folder == 0 {
		return ""
	}
	name := term.FitPath(m.path(dir), c.folder-2)
	if c.folder < 22 && name != "~" { // some with their parents and some without would look ragged
		name = cmp.Or(session.FolderName(m.path(dir)), name)
	}
	return "  " + paint(term.Blue, pad(name, c.folder-2))
}

func (m *model) path(dir string) string {
	return cmp.Or(safetext.Line(m.Core.Env.Tilde(m.Core.View.Folder(dir))), "-")
}

// title puts the person's name for a session before what it is called otherwise.
func (m *model) title(s *catalog.Session, selected bool) string {
	view, colour := m.Core.View, term.Plain
	if selected {
		colour = term.Bold
	}
	if name := view.Name(s); name != "" {
		return paint(term.Bold, name) + dim(" · ") + paint(colour, view.Title(s))
	}
	return paint(colour, view.Called(s))
}

func branchMark(r row) string {
	mark := ""
	switch {
	case r.open:
		mark = paint(accent, "▾ ")
	case len(r.Children) > 0:
		mark = paint(accent, fmt.Sprintf("▸ %d ", len(r.Flatten())-1))
	}
	switch {
	case r.Depth > 0:
		return spaces(2*min(r.Depth-1, 8)) + dim("└ ") + mark
	case r.ParentID != "":
		return dim("↰ ") + mark
	}
	return mark
}

// marks are the small facts that follow a title.
func (m *model) marks(s *catalog.Session) (marks string) {
	if s.Host != "" {
		marks += paint(accent, " @"+term.Fit(s.Host, 16))
	} else if s.Source.Kept {
		marks += dim(" kept")
	}
	if s.Archived {
		marks += dim(" archived")
	}
	if count := core.NoteCount(s); count == nil {
		marks += paint(term.Yellow, " ✎?")
	} else if *count > 0 {
		marks += paint(term.Yellow, fmt.Sprint(" ✎", *count))
	}
	return marks
}

func (m *model) rowState(r row) string {
	if r.group != nil {
		return groupState(r.group)
	} else if r.Relative != nil {
		return m.state(r.Session)
	}
	return ""
}

// state is empty for a session that is simply resumable, as nearly all are.
func (m *model) state(s *catalog.Session) string {
	agent, inPane := m.agents.holding(s)
	switch {
	case inPane:
		return agentState(agent)
	case s.State == catalog.Running && m.agents.known && s.Host == "":
		return paint(term.Green, "● runs elsewhere")
	case s.State == catalog.Running:
		return paint(term.Green, "● running")
	case s.State == catalog.Unknown:
		return paint(term.Yellow, "? may be open")
	}
	return ""
}

func (m *model) noSessions(width int) []string {
	l, text := &m.sessions, ""
	switch {
	case !l.shown.asked:
		text = "Reading sessions…"
	case l.problem != nil:
		return indented(wrapped(term.Red, "\n"+safetext.Line(l.problem.Error()), width-4, 5))
	case l.shown.text != "" && m.look.Partial:
		text = "Nothing matches so far; indexing goes on."
	case l.result.Hidden.Total > 0:
		text = "Nothing of your own matches, but a group's sessions do. alt+o shows them."
	case l.shown.orchestration && l.shown.text == "":
		text = "No orchestrator has run. alt+l starts one, and alt+o goes back to your own sessions."
	case l.shown.scope != everywhere:
		text = "Nothing in " + l.shown.scope.String() + ". ctrl+r looks further."
	case l.shown.text != "":
		text = "No session matches."
	default:
		text = "No sessions yet. They appear here as soon as an agent CLI has one.\nTo try the browser on a made-up sample, run: skein demo"
	}
	return indented(wrapped(term.Dim, "\n"+text, width-4, 6))
}

func indented(lines []string) []string {
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	return lines
}

// tally says how many sessions answer the query.
func (m *model) tally() string {
	l := &m.sessions
	switch {
	case !l.shown.asked || l.problem != nil:
		return ""
	case len(m.hosts.waiting) > 0:
		return dim(term.Count(int64(l.result.Total)) + " · asking " + term.Fit(strings.Join(m.hosts.waiting, ", "), m.width/4) + "…")
	case len(l.result.Corrections) > 0 && !m.Core.View.NoContent:
		return paint(term.Yellow, fmt.Sprintf("showing “%s”", m.Core.View.Line(l.result.Corrections[0].To))) + dim(" · "+term.Count(int64(l.result.Total)))
	case l.result.AtLeast || m.progress.total > 0:
		return dim(term.Count(int64(l.result.Total)) + "+ sessions")
	}
	return dim(term.Plural(l.result.Total, "session"))
}
