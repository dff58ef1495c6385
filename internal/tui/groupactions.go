package tui

import (
	"context"
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/term"
)

const secondPressWithin = 4 * time.Second

func (m *model) groupActions(g fleet.Group) []action {
	open := action{keys: "enter", label: "Resume the group", hint: "resume", run: func() tea.Cmd { return m.resumeGroup(g.ID, false) }}
	switch g.State {
	case fleet.Running:
		open.label, open.hint = "Go to its orchestrator", "go to pane"
	case fleet.Unreadable:
		open.why = errors.New(textOf(g.Reason) + ". " + textOf(g.WayOn))
	}
	answer := action{keys: "tab", label: "Write to its orchestrator", hint: "write", run: does(func() {
		m.ask("To the orchestrator of "+g.ID, "send", textInput("❯", "", ""), func(text string) (tea.Cmd, error) {
			return m.act("", func(_ context.Context, c *core.Core) (outcome, error) {
				return said("The orchestrator gets it as soon as it can take it."), fleet.New(c.Options).Answer(g.ID, text)
			}), nil
		})
	})}
	return []action{open, {keys: "ctrl+o alt+t", label: "Show its task board", hint: "board", run: does(func() { m.reader = &reader{group: g.ID} })}, answer}
}

// resumeGroup takes the way on that the group's state calls for, and asks before it starts a fresh orchestrator.
func (m *model) resumeGroup(id string, fresh bool) tea.Cmd {
	options := m.Options
	return m.act("Resuming the group", func(ctx context.Context, c *core.Core) (outcome, error) {
		f := fleet.New(c.Options)
		opened, err := f.Resume(ctx, id, fleet.ResumeOptions{Fresh: fresh})
		switch obstacle, ok := errors.AsType[*fleet.CannotResumeError](err); {
		case ok && obstacle.State == fleet.Running:
			opened, err = f.Head(ctx, id)
		case ok && obstacle.State != fleet.Unreadable && !fresh:
			return outcome{then: func(m *model) tea.Cmd {
				m.dialog = confirmWithCare("Group "+id, obstacle.Reason+".", "Start a fresh orchestrator on its board and roster", func() tea.Cmd { return m.resumeGroup(id, true) })
				return nil
			}}, nil
		}
		return options.showMember(ctx, c, opened, err)
	})
}

// showMember takes the person to the pane that a fleet's call opened, unless that failed.
func (o Options) showMember(ctx context.Context, c *core.Core, opened fleet.Opened, err error) (outcome, error) {
	f, result := fleet.New(c.Options), outcome{warnings: opened.Warnings}
	if len(opened.Former) > 0 {
		result.says = []string{fmt.Sprintf("Its former helpers (%d) come back when it sends one a prompt, or you resume one.", len(opened.Former))}
	}
	switch {
	case err != nil:
	case f.Inside(opened.Pane):
		result.focused, err = true, f.Show(ctx, opened.Pane)
	case o.Print:
		result.handBack = attachLine(c, opened.Pane)
	default:
		result.terminal = func() error { return f.Show(context.WithoutCancel(ctx), opened.Pane) }
	}
	return result, err
}

// rejoin continues a member's session in its group. It reports false for one that is to be resumed by itself.
func (o Options) rejoin(ctx context.Context, c *core.Core, s *catalog.Session, choices core.LaunchOptions) (_ outcome, inGroup bool, _ error) {
	together := func(ctx context.Context, c *core.Core, s *catalog.Session) (outcome, error) {
		opened, err := fleet.New(c.Options).Continue(ctx, s, fleet.ResumeOptions{Prompt: choices.Prompt, Args: choices.Args})
		return o.showMember(ctx, c, opened, err)
	}
	alone := func(ctx context.Context, c *core.Core, s *catalog.Session) (outcome, error) {
		return o.resume(ctx, c, s, choices)
	}
	if o.Alone {
		return outcome{}, false, nil
	}
	course, refusal := fleet.New(c.Options).CourseWith(ctx, s, choices)
	if course == fleet.Alone {
		return outcome{}, false, nil
	} else if course != fleet.Offer && refusal == nil {
		result, err := together(ctx, c, s)
		return result, true, err
	}
	return outcome{then: func(m *model) tea.Cmd {
		title, offers := "Its group, "+s.Membership.Group+", is stopped", []action{
			{keys: "g", label: "Resume the group", why: refusal, run: func() tea.Cmd { return m.actOn(core.KeyOf(s), "Resuming the group", together) }},
			{keys: "c", label: "Just this conversation, without group tools", run: func() tea.Cmd { return m.actOn(core.KeyOf(s), "Opening", alone) }},
		}
		if course != fleet.Offer {
			title = "It is in the group " + s.Membership.Group
		}
		m.dialog = &menu{title: title, actions: func() []action { return offers }}
		return nil
	}}, true, nil
}

// closeHead says what closing a lead or an orchestrator ends, and ends it at a second press.
func (m *model) closeHead(a core.Agent) tea.Cmd {
	if m.armed == a.Pane.ID {
		m.armed = ""
		return m.act("Ending the group", func(ctx context.Context, c *core.Core) (outcome, error) {
			if _, err := c.Confirm(ctx, a); err != nil {
				return outcome{}, err
			}
			return said("Closed " + a.Name + ". Worktrees, branches and conversations stay."), fleet.New(c.Options).End(ctx, a.Group)
		})
	}
	return m.act("", func(ctx context.Context, c *core.Core) (outcome, error) {
		g, err := fleet.New(c.Options).Describe(ctx, c, a.Group)
		return outcome{then: func(m *model) tea.Cmd {
			const longest = 32 // so that the count stays on the screen
			what := term.Fit(a.Name, longest)
			if g.Live() > 0 {
				what += " and end its " + term.Plural(g.Live(), g.Noun())
			}
			return m.arm(a.Pane.ID, fmt.Sprintf("Press %s again to close %s.", killKey, what))
		}}, err
	})
}

// arm lasts exactly as long as its warning.
func (m *model) arm(pane, warning string) tea.Cmd {
	shown := m.tell(term.Yellow, warning, secondPressWithin)
	serial := m.message.serial
	m.armed, m.armedBy = pane, serial
	return tea.Batch(shown, m.after(secondPressWithin, func(m *model) tea.Cmd {
		if m.armedBy == serial {
			m.armed = ""
		}
		return nil
	}))
}
