package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/store"
	"skein/internal/term"
)

const rememberedSide = "browser shows orchestration"

// side is whose sessions show: the person's own, or orchestrators' and perhaps their delegates'.
type side struct{ orchestration, delegates bool }

func (s side) narrow(filter *core.Filter) {
	filter.Sides = core.Sides{Mine: !s.orchestration, Orchestration: s.orchestration, Delegates: s.delegates}
	if scope := filter.Only; s.orchestration { // so that only delegates count as hidden
		filter.Only = func(s *catalog.Session) bool { return !core.IsMine(s) && (scope == nil || scope(s)) }
	}
}

func (m *model) recallSide() tea.Cmd {
	database := store.In(m.Core.Env.DataDir())
	return func() tea.Msg {
		var orchestration bool
		database.Recall(rememberedSide, &orchestration)
		return update(func(m *model) tea.Cmd {
			m.sessions.side.orchestration, m.sessions.recalled = orchestration, true
			return nil
		})
	}
}

func (m *model) switchSide() tea.Cmd {
	chosen := side{orchestration: !m.sessions.side.orchestration}
	m.sessions.side = chosen
	return m.act("", func(_ context.Context, c *core.Core) (outcome, error) {
		return outcome{}, c.Store.Remember(rememberedSide, chosen.orchestration)
	})
}

// sideSwitch names both sides if there is room, and says when the other one has matches.
func (m *model) sideSwitch(roomy bool) string {
	l, names := &m.sessions, []string{"Mine", "Orchestration"}
	at := count(l.side.orchestration)
	if !roomy {
		return paint(accent, names[at])
	}
	if hidden := l.result.Hidden.Total; hidden > 0 && l.shown.text != "" && !l.shown.orchestration {
		names[1] += fmt.Sprint(" ", hidden)
	}
	names[at], names[1-at] = paint(strong, names[at]), dim(names[1-at])
	return names[0] + dim(" ⇄ ") + names[1]
}

func (l *sessionList) toggleDelegates() { l.side.delegates = !l.side.delegates }

func (l *sessionList) hiddenDelegates() int {
	return count(l.shown.orchestration) * l.result.Hidden.Total
}

func (l *sessionList) revealLabel() string {
	if l.result.Hidden.AtLeast {
		return fmt.Sprintf("Show %d+ hidden agent sessions", l.hiddenDelegates())
	}
	return "Show " + term.Plural(l.hiddenDelegates(), "hidden agent session")
}

func (l *sessionList) selectedGroup() *fleet.Group {
	if l.at < len(l.rows) {
		return l.rows[l.at].group
	}
	return nil
}

// orchestrations lists the orchestrators' groups that hold every word.
func orchestrations(ctx context.Context, look core.Look, words string) ([]fleet.Group, error) {
	groups, err := fleet.New(look.Options).Groups(ctx, look.Core)
	return slices.DeleteFunc(groups, func(g fleet.Group) bool {
		return !g.Orchestrated() && g.State != fleet.Unreadable || !holdsAll(words, g.ID, textOf(g.Goal), g.Dir, g.Harness)
	}), err
}

// holdsAll reports whether each word is in one of the texts, in any case.
func holdsAll(words string, texts ...string) bool {
	text := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(words)), func(word string) bool { return !strings.Contains(text, word) })
}

func textOf(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func (l *sessionList) colourOf(group string) int {
	if at := slices.IndexFunc(l.groups, func(g fleet.Group) bool { return g.ID == group }); at >= 0 {
		return l.groups[at].Colour
	}
	return 0
}

func groupColour(colour int) term.Colour {
	if colour == 0 {
		return accent
	}
	return term.Colour(fmt.Sprint("38;5;", colour))
}

// chip is a member's role in its group's colour, with a space after it.
func chip(membership store.Membership, colour int) string {
	letters := fleet.Chip(membership)
	if letters == "" {
		return ""
	}
	return paint(groupColour(colour)+";1;"+reverse, " "+letters+" ") + " "
}

func groupState(g *fleet.Group) string {
	switch {
	case g.NeedsYou:
		return paint(term.Highlight, "▲ needs you")
	case g.State == fleet.Running:
		return paint(term.Green, "● running")
	case g.State == fleet.Resumable:
		return dim("stopped")
	}
	return paint(term.Yellow, "! "+strings.ReplaceAll(string(g.State), "_", " "))
}

func (m *model) groupRow(g *fleet.Group, c columns, selected bool) []string {
	title, colour := cmp.Or(m.Core.View.Line(textOf(g.Goal)), "Orchestration"), term.Plain
	if selected {
		colour = term.Bold
	}
	tail := dim(" · " + term.Plural(len(g.Delegates), g.Noun()))
	line := paint(groupColour(g.Colour), pad("◆ "+g.ID, harnessWidth+2)) + pad(term.Fit(paint(colour, title), c.title-len(" · 10 agents"))+tail, c.title) +
		padLeft(groupState(g), c.state) + m.place(c, g.Dir) + spaces(c.human) + padLeft(term.Age(g.Active, m.look.Now), c.active)
	return []string{line, spaces(harnessWidth+2) + dim(m.Core.View.Label(textOf(g.Reason)))}
}
