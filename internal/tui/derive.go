package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/session"
)

// derivation is a request for a session made from another.
type derivation struct {
	busy    string
	fork    bool // and so stays in its parent's group, if that is running
	source  func(context.Context, *core.Core) (core.Ref, error)
	derive  func(*core.Core, context.Context, core.Ref, core.DeriveOptions) (core.Derived, error)
	options core.DeriveOptions
}

// afresh looks a REF up again in an action's Core.
func afresh(ref core.Ref) func(context.Context, *core.Core) (core.Ref, error) {
	return func(ctx context.Context, c *core.Core) (core.Ref, error) {
		found, err := c.Resolve(ctx, ref.Session.Ref())
		found.Entry = ref.Entry
		return found, err
	}
}

func (m *model) derive(d derivation) tea.Cmd {
	options := m.Options
	return m.act(d.busy, func(ctx context.Context, c *core.Core) (outcome, error) {
		ref, err := d.source(ctx, c)
		if err != nil {
			return outcome{}, err
		}
		d.options.Placement, d.options.Unlaunched = core.Beside, options.Print && !c.Tmux().Inside()
		if d.fork {
			if opened, inGroup, err := fleet.New(c.Options).Fork(ctx, ref, d.options); inGroup || err != nil {
				return options.showMember(ctx, c, opened, err)
			}
		}
		derived, err := d.derive(c, ctx, ref, d.options)
		if refusal, ok := errors.AsType[*harness.UnsupportedError](err); ok && d.options.Permissions != session.All {
			d.options.Permissions = session.All
			return outcome{then: func(m *model) tea.Cmd {
				m.askToAllow(refusal, func() tea.Cmd { return m.derive(d) })
				return nil
			}}, nil
		} else if err != nil {
			return outcome{}, err
		}
		result, err := options.open(ctx, c, derived.Plan, derived.Notes...)
		result.then = func(m *model) tea.Cmd { m.sessions.setOpen(ref.Session, true); return nil }
		return result, err
	})
}

func (m *model) askToAllow(refusal *harness.UnsupportedError, allow func() tea.Cmd) {
	m.dialog = confirmWithCare("Permissions", core.WithoutFlags(refusal)+".", "Allow it everything", allow)
}

func (m *model) askFork(ref core.Ref, title string) { m.askForkOf(ref.Session, title, afresh(ref)) }

func (m *model) askForkOf(s *catalog.Session, title string, source func(context.Context, *core.Core) (core.Ref, error)) {
	suggested := m.Core.View.Line(m.look.DefaultForkName(s))
	name, place := textInput("Name", suggested, "named after its parent"), choiceInput("Works in", "", "the same folder", "a new git worktree")
	m.dialog = &form{title: title, verb: "fork", inputs: []*input{name, place}, submit: func() (tea.Cmd, error) {
		d := derivation{busy: "Forking", fork: true, source: source, derive: (*core.Core).Fork}
		d.options.Worktree = place.String() == place.choices[1]
		if typed := strings.TrimSpace(name.String()); typed != suggested && typed != "" {
			var err error
			if d.options.Name, err = core.CheckName(typed); err != nil {
				return nil, err
			}
		}
		return m.derive(d), nil
	}}
}

// chooseHarness offers the harnesses, with those that are not installed dimmed.
func (m *model) chooseHarness(title string, choose func(harness.Harness) tea.Cmd) tea.Cmd {
	return m.act("", func(_ context.Context, c *core.Core) (outcome, error) {
		var choices []action
		for i, h := range all.Harnesses() {
			choices = append(choices, action{keys: fmt.Sprint(i + 1), label: h.Info().Title, why: c.CanLaunch(h, core.Beside), run: func() tea.Cmd { return choose(h) }})
		}
		return outcome{then: func(m *model) tea.Cmd {
			m.dialog = &menu{title: title, actions: func() []action { return choices }}
			return nil
		}}, nil
	})
}

func (m *model) askCarry(s *catalog.Session) tea.Cmd {
	return m.chooseHarness("Carry the conversation to", func(to harness.Harness) tea.Cmd {
		return m.derive(derivation{"Carrying", false, afresh(core.Ref{Session: s}), (*core.Core).Carry, core.DeriveOptions{To: to}})
	})
}

func (m *model) askCompact(s *catalog.Session) {
	compact := func(noModel bool) func() tea.Cmd {
		return func() tea.Cmd {
			return m.derive(derivation{"Compacting", false, afresh(core.Ref{Session: s}), (*core.Core).Compact, core.DeriveOptions{NoModel: noModel}})
		}
	}
	choices := []action{
		{keys: "s", label: "Have " + s.Harness.Info().Title + " write the summary", run: compact(false)},
		{keys: "d", label: "Make a digest, without a model", run: compact(true)},
	}
	m.dialog = &menu{
		title: "Compact", note: "A new session goes on from a summary and the latest exchange. This one stays as it is.",
		actions: func() []action { return choices },
	}
}
