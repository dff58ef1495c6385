package tui

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/store"
)

// askRename asks for a name. One that is left as it was shown changes nothing, since it may have been masked or hidden.
func (m *model) askRename(shown string, rename func(ctx context.Context, c *core.Core, name string) error) {
	m.ask("Rename", "rename", textInput("Name", shown, "none"), func(name string) (tea.Cmd, error) {
		if name = strings.TrimSpace(name); name == shown {
			return nil, nil
		} else if _, err := core.CheckName(name); err != nil && name != "" {
			return nil, err
		}
		return m.act("", func(ctx context.Context, c *core.Core) (outcome, error) { return outcome{}, rename(ctx, c, name) }), nil
	})
}

func (m *model) askName(s *catalog.Session) {
	m.askRename(m.Core.View.Line(s.Name), func(ctx context.Context, c *core.Core, name string) error { return c.Rename(ctx, core.KeyOf(s), name) })
}

func (m *model) edit(key store.Key) tea.Cmd {
	return m.actOn(key, "", func(_ context.Context, c *core.Core, s *catalog.Session) (outcome, error) {
		dir, err := c.EditDir(s)
		if err != nil {
			return outcome{}, err
		}
		switch editor, err := c.Editor(); {
		case errors.Is(err, core.ErrNoEditor):
			return outcome{then: func(m *model) tea.Cmd { m.askEditor(key); return nil }}, nil
		case err != nil:
			return outcome{}, err
		case editor.Windowed():
			return said("Opened " + c.Env.Tilde(dir) + " in " + editor.Name() + "."), editor.Detach(c.Env, dir)
		default:
			return outcome{then: func(*model) tea.Cmd {
				return tea.ExecProcess(editor.Command(c.Env, dir), func(err error) tea.Msg { return back(editor.Failure(err)) })
			}}, nil
		}
	})
}

func (m *model) askEditor(key store.Key) {
	m.ask("Which command opens your editor?", "remember", textInput("Editor", "", "such as code, zed or nvim"), func(command string) (tea.Cmd, error) {
		return m.act("", func(_ context.Context, c *core.Core) (outcome, error) {
			return outcome{then: func(m *model) tea.Cmd { return m.edit(key) }}, c.SetEditor(command)
		}), nil
	})
}

// keepAction keeps a session, or stops keeping it.
func (m *model) keepAction(s *catalog.Session, o core.Obstacles) action {
	change := func(do func(*core.Core, *catalog.Session) error, done string) func() tea.Cmd {
		return func() tea.Cmd {
			return m.actOn(core.KeyOf(s), "", func(_ context.Context, c *core.Core, s *catalog.Session) (outcome, error) {
				return said(done), do(c, s)
			})
		}
	}
	a := action{keys: "alt+k", label: "Keep it beyond its CLI's clean-up", why: o.Keep, run: change((*core.Core).Keep, "Kept: it will outlast its CLI's clean-up.")}
	if s == nil || m.preview.shown.row != rowName(s) {
		return a
	}
	switch r := m.preview.Retention; {
	case r.Rescued:
		a.label, a.run = "Delete skein's copy", does(func() {
			m.dialog = confirmWithCare("Delete this session?", "Its CLI has deleted it, so this is the only copy. Its name and notes go too.",
				"Delete it for good", change((*core.Core).Drop, "Deleted."))
		})
	case r.Kept:
		a.label, a.run = "Stop keeping it", change((*core.Core).DropSpare, "No longer kept.")
	case r.Due:
		a.hint = "keep"
	}
	return a
}
