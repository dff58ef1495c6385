package tui

import (
	"cmp"
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/harness"
)

const killKey = "ctrl+q"

// agentActions act on the agent as it was when chosen. Core refuses if its pane has changed since.
func (m *model) agentActions() []action {
	a, ok := m.agents.selected()
	var none, exited, unrecorded, noParent error
	s := m.look.Known(a.Session)
	switch {
	case !ok:
		none = errors.New("no agent is selected")
	case s == nil:
		unrecorded = errors.New("it has no conversation on record yet")
	default:
		noParent = core.NoParent(s)
	}
	if a.State == harness.Exited {
		exited = errors.New("it has exited")
	}
	options := m.Options
	return []action{
		{keys: "enter", label: "Go to its pane", hint: "focus", why: none, run: func() tea.Cmd {
			return m.act("Opening", func(ctx context.Context, c *core.Core) (outcome, error) { return options.focus(ctx, c, a) })
		}},
		{keys: "tab", label: "Send it a prompt", hint: "prompt", why: cmp.Or(none, exited), run: does(func() { m.askPrompt(a) })},
		{keys: "ctrl+f", label: "Fork", hint: "fork", why: cmp.Or(none, unrecorded), run: does(func() {
			m.askForkOf(s, "Fork", func(ctx context.Context, c *core.Core) (core.Ref, error) { return c.AgentRef(ctx, a) })
		})},
		{keys: killKey, label: "Kill its pane", hint: "kill", why: none, run: func() tea.Cmd { return m.askKill(a) }},
		{keys: "alt+r", label: "Rename", why: none, run: does(func() {
			m.askRename(m.Core.View.Line(a.Name), func(ctx context.Context, c *core.Core, name string) error { return c.RenameAgent(ctx, a, name) })
		})},
		{keys: "ctrl+o", label: "Read the conversation", hint: "read", why: cmp.Or(none, unrecorded), run: does(func() { m.openReader(s, "", "") })},
		{keys: "alt+p", label: "Go to the parent", why: cmp.Or(none, noParent), run: func() tea.Cmd { return m.goToParent(a.Session) }},
		{keys: "alt+n", label: "Notes: read, add, delete", why: cmp.Or(none, unrecorded), run: does(func() { m.dialog = &notesDialog{key: a.Session} })},
		{keys: "alt+e", label: "Open its folder in the editor", why: cmp.Or(none, unrecorded), run: func() tea.Cmd { return m.edit(a.Session) }},
		m.boardAction(a.Membership),
	}
}

func (o Options) focus(ctx context.Context, c *core.Core, a core.Agent) (outcome, error) {
	if err := c.FocusAgent(ctx, a); err != nil {
		return outcome{}, err
	}
	return o.arrive(c, a.Pane)
}

func (m *model) askPrompt(a core.Agent) {
	m.ask("Prompt for "+a.Name, "send", textInput("❯", "", ""), func(text string) (tea.Cmd, error) {
		if strings.TrimSpace(text) == "" {
			return nil, errors.New("the prompt is empty")
		}
		return m.act("Sending", func(ctx context.Context, c *core.Core) (outcome, error) {
			answered, err := fleet.New(c.Options).Prompt(ctx, c, a, text)
			if answered {
				return said("Answered."), err
			}
			return said("Sent to " + a.Name + "."), err
		}), nil
	})
}

func (m *model) askKill(a core.Agent) tea.Cmd {
	if a.Heads() && a.State != harness.Exited {
		return m.closeHead(a)
	}
	m.dialog = confirm("Kill "+a.Name+"?", "Its pane closes. The session stays resumable.", "Kill it", func() tea.Cmd {
		return m.act("Closing the pane", func(ctx context.Context, c *core.Core) (outcome, error) {
			return said("Closed " + a.Name + "."), c.KillAgent(ctx, a)
		})
	})
	return nil
}

// launchActions start something new, from either tab.
func (m *model) launchActions() []action {
	var why error
	if m.Demo {
		why = errDemo
	}
	options := m.Options
	return []action{
		{keys: "alt+l", label: "Start a lead or an orchestrator", why: cmp.Or(why, m.agents.noTmux), run: m.askLead},
		{keys: "alt+s", label: "Start a fresh agent here", why: why, run: func() tea.Cmd {
			return m.chooseHarness("Start in "+m.path(m.Core.Env.Dir), func(h harness.Harness) tea.Cmd {
				return m.act("Starting", func(ctx context.Context, c *core.Core) (outcome, error) {
					plan, err := c.PlanStart(ctx, h, core.StartOptions{Beside: true})
					if err != nil {
						return outcome{}, err
					}
					return options.open(ctx, c, plan)
				})
			})
		}},
	}
}
