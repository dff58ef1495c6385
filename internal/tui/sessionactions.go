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
	"skein/internal/store"
)

// obstacles returns what is known to stand in a session's way. Core checks again when an action runs.
func (m *model) obstacles(s *catalog.Session) (o core.Obstacles) {
	switch {
	case s == nil:
		return core.AllBlocked(errors.New("no session is selected"))
	case m.Demo:
		o = core.AllBlocked(errDemo)
		o.Record = nil
	case s.Host != "":
		o = core.AllBlocked(errors.New("it is on " + s.Host + "; run skein there"))
		o.Resume, o.Command = nil, nil
	case m.preview.shown.row == rowName(s):
		return m.preview.Obstacles
	}
	return o
}

func (m *model) sessionActions() []action {
	l := &m.sessions
	s := l.selected()
	o, tree := m.obstacles(s), "→"
	var key store.Key
	var membership store.Membership
	var unselected error
	if s != nil {
		key, membership = core.KeyOf(s), s.Membership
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
		m.keepAction(s, o),
		{keys: "alt+w", label: "Resume in another folder", why: o.Move, run: does(func() { m.askFolder(key) })},
		{keys: "ctrl+y", label: "Copy the resume command", why: o.Command, run: func() tea.Cmd { return m.withCommand(s, copyLine) }},
		{keys: "tab", label: "Leave, and print the resume command", why: o.Command, run: func() tea.Cmd { return m.withCommand(s, handBack) }},
		m.boardAction(membership),
		{keys: tree, label: "Show its forks", run: does(l.expand)},
		{keys: strings.NewReplacer("→", "←", "right", "left").Replace(tree), label: "Hide its forks", run: does(l.collapse)},
	}
}

// listActions choose which rows show.
func (m *model) listActions() []action {
	l, other := &m.sessions, "Orchestration"
	if l.side.orchestration {
		other = "Mine"
	}
	actions := []action{
		{keys: "ctrl+r", label: "Scope: folder, repository, everywhere", hint: "scope", run: m.cycleScope},
		{keys: "alt+o", label: "Switch to " + other, run: m.switchSide},
	}
	if l.side.delegates {
		return append(actions, action{keys: "alt+h", label: "Hide the agents' sessions", run: does(l.toggleDelegates)})
	} else if l.hiddenDelegates() > 0 {
		return append(actions, action{keys: "alt+h", label: l.revealLabel(), run: does(l.toggleDelegates)})
	}
	return actions
}

func (m *model) cycleScope() tea.Cmd {
	m.sessions.scope = (m.sessions.scope + 1) % scopes
	return nil
}

func (m *model) resumeAction(s *catalog.Session, o core.Obstacles) action {
	a := action{keys: "enter", label: "Resume", hint: "resume", why: o.Resume, run: func() tea.Cmd { return m.goTo(core.KeyOf(s), m.Launch) }}
	if l := &m.sessions; s == nil && l.at < len(l.rows) {
		return action{keys: "enter", label: l.revealLabel(), hint: "show", run: does(l.toggleDelegates)}
	} else if s != nil && s.Host != "" {
		a.label, a.run = "Resume on "+s.Host, func() tea.Cmd { return m.resumeAbroad(s) }
	} else if _, inPane := m.agents.holding(s); inPane {
		a.label, a.hint, a.why = "Go to its pane", "go to pane", nil
	} else if s != nil && !m.Demo && (s.State == catalog.Running && !m.agents.known || m.Launch.Dir != "" || m.Launch.Force || s.Membership.Group != "") {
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
	if result, inGroup, err := o.rejoin(ctx, c, ref.Session, options); inGroup {
		return result, err
	}
	return o.resume(ctx, c, ref.Session, options)
}

func (o Options) resume(ctx context.Context, c *core.Core, s *catalog.Session, options core.LaunchOptions) (outcome, error) {
	plan, err := c.PlanResume(s, options)
	if err != nil {
		return outcome{}, err
	} else if o.Print {
		line, err := plan.ShellLine()
		return outcome{handBack: line}, err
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

// withCommand is act for the line that resumes a session.
func (m *model) withCommand(s *catalog.Session, do func(context.Context, *core.Core, string) outcome) tea.Cmd {
	return m.act("", func(ctx context.Context, c *core.Core) (outcome, error) {
		line, err := resumeLine(ctx, c, s)
		if err != nil {
			return outcome{}, err
		}
		return do(ctx, c, line), nil
	})
}

func handBack(_ context.Context, _ *core.Core, line string) outcome { return outcome{handBack: line} }

func copyLine(ctx context.Context, c *core.Core, line string) outcome {
	copyLocally(ctx, c, line)
	return outcome{says: []string{"Copied: " + line}, then: func(*model) tea.Cmd { return tea.SetClipboard(line) }}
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
