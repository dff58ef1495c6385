package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/safetext"
	"skein/internal/term"
	"skein/internal/tmux"
)

// A screen changes without any file doing so, which leaves only asking tmux.
const (
	pollBusy  = time.Second
	pollQuiet = 3 * time.Second
)

type agentList struct {
	scroller
	query     field
	filter    string // the query that the rows answer
	all, rows []core.Agent
	known     bool // tmux has been asked
	problem   error
	noTmux    error

	job    job
	asked  agentRequest
	core   *core.Core // the job's own, kept until the stores change
	polled int        // how many answers there have been
	due    bool
}

type agentRequest struct {
	catalog *catalog.Catalog
	view    core.View
	showing bool
}

func (m *model) syncAgents() tea.Cmd {
	l := &m.agents
	if l.filter != l.query.String() {
		l.scroller = scroller{}
		l.arrange("")
	}
	want := agentRequest{m.look.Catalog, m.Core.View, m.Agents}
	if want == l.asked && !l.due || l.job.running() && want.view == l.asked.view {
		return nil
	}
	c, options, server := l.core, m.Core, m.look.Tmux()
	if want.catalog != l.asked.catalog || want.view != l.asked.view {
		c = nil
	}
	l.asked, l.due = want, false
	return l.job.start(m.ctx, func(ctx context.Context) update {
		var agents []core.Agent
		var err error
		noTmux := tmux.Installed()
		if c == nil {
			if panes, _ := server.Panes(ctx); len(panes) > 0 { // without any, the walk is spared
				c, err = core.Open(options)
			}
		}
		if c != nil {
			agents, err = c.Agents(ctx)
		}
		return func(m *model) tea.Cmd {
			l.core, l.problem, l.noTmux, l.known = c, err, noTmux, true
			l.take(agents, m.Agents)
			return m.pollLater()
		}
	})
}

// pollLater leaves agents at rest alone while their tab is hidden: whatever wakes one also writes to its transcript.
func (m *model) pollLater() tea.Cmd {
	l, wait := &m.agents, pollQuiet
	l.polled++
	busy := slices.ContainsFunc(l.all, func(a core.Agent) bool { return !a.State.AtRest() && a.State != harness.Exited })
	if !busy && !m.Agents {
		return nil
	} else if busy && m.Agents {
		wait = pollBusy
	}
	polled := l.polled
	return m.after(wait, func(*model) tea.Cmd { l.due = l.due || l.polled == polled; return nil })
}

// take replaces the agents. A hidden tab keeps no selection, so that it opens on the most urgent.
func (l *agentList) take(agents []core.Agent, showing bool) {
	chosen, _ := l.selected()
	if l.all = agents; !showing {
		chosen, l.scroller = core.Agent{}, scroller{}
	}
	l.arrange(chosen.Pane.ID)
}

// arrange filters the agents, and keeps the selection on a pane however the order has changed.
func (l *agentList) arrange(pane string) {
	l.filter = l.query.String()
	l.rows = slices.DeleteFunc(slices.Clone(l.all), func(a core.Agent) bool {
		return !holdsAll(l.filter, a.Name, a.Harness.Info().Program, a.State.Words(), a.CWD, a.Branch, a.Detail, a.Role)
	})
	if at := slices.IndexFunc(l.rows, func(a core.Agent) bool { return a.Pane.ID == pane }); at >= 0 {
		l.at = at
	}
	l.at = max(0, min(l.at, len(l.rows)-1))
}

func (l *agentList) selected() (core.Agent, bool) {
	if l.at < len(l.rows) {
		return l.rows[l.at], true
	}
	return core.Agent{}, false
}

// holding returns the live agent that has a session open.
func (l *agentList) holding(s *catalog.Session) (core.Agent, bool) {
	for _, a := range l.all {
		if s != nil && s.Host == "" && a.Session == core.KeyOf(s) && a.State != harness.Exited {
			return a, true
		}
	}
	return core.Agent{}, false
}

// alert counts the agents that need the person.
func (l *agentList) alert() string {
	waiting := 0
	for _, a := range l.all {
		waiting += count(a.State == harness.NeedsYou)
	}
	switch waiting {
	case 0:
		return ""
	case 1:
		return paint(term.Highlight, "▲ 1 needs you")
	}
	return paint(term.Highlight, fmt.Sprintf("▲ %d need you", waiting))
}

func agentState(a core.Agent) string {
	switch words := a.State.Words(); a.State {
	case harness.NeedsYou:
		return paint(term.Highlight, "▲ "+words)
	case harness.Finished:
		return paint(term.Green, "✓ "+words)
	case harness.Working:
		return paint(term.Yellow, "● "+words)
	case harness.Exited:
		return dim("✗ " + words)
	default:
		return "○ " + words
	}
}

func (m *model) agentTally() string {
	if !m.agents.known {
		return ""
	}
	return dim(term.Plural(len(m.agents.rows), "agent"))
}

func (m *model) agentLines(area box) (heading string, lines []string) {
	const stateWidth = 13
	l, height := &m.agents, m.rowHeight()
	if len(l.rows) == 0 {
		return "", indented(m.noAgents(area.width - 4))
	}
	c := columns{active: 5}
	rest, doing := area.width-3-stateWidth-harnessWidth-2-c.active, 0
	if rest >= 40 {
		c.folder = min(rest/4, 22)
	}
	if rest -= c.folder; height == 1 {
		doing = rest / 2
	}
	c.title = rest - doing
	l.settle(len(l.rows), area.height/height)
	for i, a := range l.rows[l.top:min(len(l.rows), l.top+area.height/height)] {
		selected := l.top+i == l.at
		m.rowZone(area, area.y+len(lines), l.top+i)
		line := pad(agentState(a), stateWidth) + pad(agentName(a, selected), c.title-1) + " " + pad(agentDetail(a), doing) + "  " +
			paint(term.Magenta, pad(a.Harness.Info().Program, harnessWidth)) + m.place(c, a.CWD) + padLeft(term.Age(a.Since, m.look.Now), c.active)
		if lines = append(lines, m.marked(line, area.width, selected)); height == 2 {
			lines = append(lines, m.marked(spaces(stateWidth+2*count(a.Under))+agentDetail(a), area.width, selected))
		}
	}
	return dim("  " + pad("STATE", stateWidth) + pad("AGENT", c.title) + pad("DOING", doing) + spaces(harnessWidth+2) + pad("  FOLDER", c.folder) + " LAST"), lines
}

func agentName(a core.Agent, selected bool) string {
	lead := chip(a.Membership, a.Colour)
	if a.Under {
		lead = paint(groupColour(a.Colour), "↳ ") + lead
	}
	if selected {
		return lead + paint(term.Bold, a.Name)
	}
	return lead + a.Name
}

func agentDetail(a core.Agent) string {
	if a.Held > 0 {
		return paint(term.Yellow, term.Plural(a.Held, "message")+" held: "+a.HeldFor)
	}
	return dim(a.Detail)
}

func (m *model) noAgents(width int) []string {
	switch l := &m.agents; {
	case l.problem != nil:
		return wrapped(term.Red, "\n"+safetext.Line(l.problem.Error()), width, 5)
	case !l.known:
		return nil
	case l.noTmux != nil:
		return wrapped(term.Dim, "\nAgents live in panes: "+l.noTmux.Error(), width, 5)
	case len(l.all) > 0:
		return wrapped(term.Dim, "\nNo agent matches.", width, 2)
	}
	return wrapped(term.Dim, "\nNo agent is open in tmux. alt+s starts one, and alt+l a lead.", width, 4)
}

func (m *model) agentPreview() (previewed, maker) {
	a, ok := m.agents.selected()
	if !ok {
		return previewed{}, nil
	}
	look := m.look
	return previewed{row: a.Pane.ID, view: look.View, version: m.agents.polled}, func(context.Context) (p page, _ facts) {
		place := fmt.Sprintf("pane %s:%d.%d", a.Pane.Session, a.Pane.WindowIndex, a.Pane.Index)
		p.head = []string{paint(term.Bold, a.Name), dim(safetext.Line(term.Dotted(place, look.Env.Tilde(a.CWD), a.Branch)))}
		if a.Held > 0 {
			p.head = slices.Insert(p.head, 1, agentDetail(a))
		}
		if look.View.NoContent {
			p.add(dim("(hidden)"))
		}
		blank := true
		for text := range strings.Lines(strings.TrimRight(look.AgentScreen(a), " \n")) {
			if text = strings.TrimRight(text, " \n"); text != "" || !blank { // a gap would push what matters out of sight
				p.add(text)
			}
			blank = text == ""
		}
		p.focus = len(p.lines)
		return p, facts{}
	}
}
