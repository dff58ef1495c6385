package tui

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/launch"
	"skein/internal/store"
)

// obstacles returns what is known to stand in a session's way. Core checks again when an action runs.
func (m *model) obstacles(s *catalog.Session) (o core.Obstacles) {
	switch {
	case s == nil:
		none := errors.New("no session is selected")
		return core.Obstacles{Resume: none, Move: none, Command: none, Derive: none, Carry: none, Edit: none, Parent: none, Record: none}
	case m.Demo:
		return core.Obstacles{Resume: errDemo, Move: errDemo, Command: errDemo, Derive: errDemo, Carry: errDemo, Edit: errDemo, Parent: errDemo}
	case m.preview.shown.row == s.Ref():
		return m.preview.obstacles
	}
	return o
}

func (m *model) sessionActions() []action {
	l := &m.sessions
	s := l.selected()
	o, tree := m.obstacles(s), "→"
	var key store.Key
	var unselected error
	if s != nil {
		key = core.KeyOf(s)
	} else {
		unselected = o.Record
	}
	if l.query.String() == "" { // otherwise the arrows move in the query, and every branch is open
		tree += " right"
	}
	return []action{
		m.resumeAction(s, o),
		{keys: "ctrl+o", label: "Read the conversation", hint: "read", why: unselected, run: does(func() { m.openReader(s, l.matchedEntry(), l.shown.text) })},
		{keys: "ctrl+f", label: "Fork", hint: "fork", why: o.Derive, run: does(func() { m.askFork(core.Ref{Session: s}, "Fork") })},
		{keys: "alt+c", label: "Carry to another harness", why: o.Carry, run: func() tea.Cmd { return m.askCarry(s) }},
		{keys: "alt+m", label: "Compact", why: o.Derive, run: does(func() { m.askCompact(s) })},
		{keys: "alt+p", label: "Go to the parent", why: o.Parent, run: func() tea.Cmd { return m.goToParent(key) }},
		{keys: "alt+r", label: "Rename", why: o.Record, run: does(func() { m.askName(s) })},
		{keys: "alt+n", label: "Notes: read, add, delete", why: o.Record, run: does(func() { m.dialog = &notesDialog{key: key} })},
		{keys: "alt+e", label: "Open its folder in the editor", why: o.Edit, run: func() tea.Cmd { return m.edit(key) }},
		{keys: "alt+w", label: "Resume in another folder", why: o.Move, run: does(func() { m.askFolder(key) })},
		{keys: "ctrl+y", label: "Copy the resume command", why: o.Command, run: func() tea.Cmd { return m.copyCommand(key) }},
		{keys: "tab", label: "Leave, and print the resume command", why: o.Command, run: func() tea.Cmd { return m.handBack(key) }},
		{keys: "ctrl+r", label: "Scope: folder, repository, everywhere", hint: "scope", run: m.cycleScope},
		{keys: tree, label: "Show its forks", run: does(l.expand)},
		{keys: strings.NewReplacer("→", "←", "right", "left").Replace(tree), label: "Hide its forks", run: does(l.collapse)},
	}
}

func (m *model) cycleScope() tea.Cmd {
	m.sessions.scope = (m.sessions.scope + 1) % scopes
	return nil
}

func (m *model) resumeAction(s *catalog.Session, o core.Obstacles) action {
	a := action{keys: "enter", label: "Resume", hint: "resume", why: o.Resume, run: func() tea.Cmd { return m.goTo(core.KeyOf(s), m.Launch) }}
	if _, inPane := m.agents.holding(s); inPane {
		a.label, a.hint, a.why = "Go to its pane", "go to pane", nil
	} else if s != nil && !m.Demo && (s.State == catalog.Running && !m.agents.known || m.Launch.Dir != "" || m.Launch.Force) {
		a.why = nil // the check was made without these
	}
	return a
}

// actOn is act for a session, which it looks up afresh.
func (m *model) actOn(key store.Key, busy string, do func(context.Context, *core.Core, *catalog.Session) (outcome, error)) tea.Cmd {
	return m.act(busy, func(ctx context.Context, c *core.Core) (outcome, error) {
		ref, err := c.Resolve(ctx, core.RefOf(key))
		if err != nil {
			return outcome{}, err
		}
		return do(ctx, c, ref.Session)
	})
}

func (m *model) goTo(key store.Key, choices core.LaunchOptions) tea.Cmd {
	options := m.Options
	return m.act("Opening", func(ctx context.Context, c *core.Core) (outcome, error) { return options.reach(ctx, c, key, choices) })
}

func (m *model) goToParent(key store.Key) tea.Cmd {
	options := m.Options
	return m.act("Opening the parent", func(ctx context.Context, c *core.Core) (outcome, error) {
		parent, err := c.ParentOf(ctx, key)
		if err != nil {
			return outcome{}, err
		}
		return options.reach(ctx, c, parent, core.LaunchOptions{})
	})
}

// reach goes to a session's pane if it has one, and else resumes it.
func (o Options) reach(ctx context.Context, c *core.Core, key store.Key, options core.LaunchOptions) (outcome, error) {
	agent, inPane, err := c.AgentOf(ctx, key)
	if err != nil {
		return outcome{}, err
	} else if inPane {
		return o.focus(ctx, c, agent)
	}
	ref, err := c.Resolve(ctx, core.RefOf(key))
	if err != nil {
		return outcome{}, err
	}
	plan, err := c.PlanResume(ref.Session, options)
	if err != nil {
		return outcome{}, err
	} else if o.Print {
		return outcome{handBack: launch.ShellLine(plan.Command)}, nil
	}
	return o.open(ctx, c, plan)
}

func (m *model) askFolder(key store.Key) {
	m.ask("Resume in another folder", "resume", textInput("Folder", m.path(m.Core.Env.Dir), ""), func(dir string) (tea.Cmd, error) {
		options := m.Launch
		options.Dir = cmp.Or(strings.TrimSpace(dir), ".")
		return m.goTo(key, options), nil
	})
}

func (m *model) handBack(key store.Key) tea.Cmd {
	return m.actOn(key, "", func(_ context.Context, c *core.Core, s *catalog.Session) (outcome, error) {
		line, err := c.ResumeLine(s)
		return outcome{handBack: line}, err
	})
}

func (m *model) copyCommand(key store.Key) tea.Cmd {
	return m.actOn(key, "", func(ctx context.Context, c *core.Core, s *catalog.Session) (outcome, error) {
		line, err := c.ResumeLine(s)
		if err != nil {
			return outcome{}, err
		}
		copyLocally(ctx, c, line)
		return outcome{says: []string{"Copied: " + line}, then: func(*model) tea.Cmd { return tea.SetClipboard(line) }}, nil
	})
}

// copyLocally makes up for tmux and the terminals that ignore a program's request to set the clipboard.
func copyLocally(ctx context.Context, c *core.Core, text string) {
	if c.Tmux().Inside() {
		_ = c.Tmux().Copy(ctx, text) // each way may fail, and the message shows the text
	}
	for _, argv := range [][]string{{"pbcopy"}, {"wl-copy"}, {"xclip", "-selection", "clipboard"}} {
		tool := exec.CommandContext(ctx, argv[0], argv[1:]...)
		if tool.Env, tool.Stdin = c.Env.Vars, strings.NewReader(text); tool.Run() == nil {
			return
		}
	}
}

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
