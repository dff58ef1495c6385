package tui

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/launch"
	"skein/internal/osenv"
	"skein/internal/term"
	"skein/internal/tmux"
)

// outcome is what follows an action that worked.
type outcome struct {
	says     []string
	warnings []string
	focused  bool         // a pane has taken the focus
	handBack string       // the browser ends, and prints this command
	terminal func() error // runs with the terminal to itself, and may replace the process
	then     update
}

func said(text string) outcome { return outcome{says: []string{text}} }

func (o *outcome) warn(warning string) { o.warnings = append(o.warnings, warning) }

// act runs an action in the background, on a Core of its own: the one on the screen is shared, and may be behind.
func (m *model) act(busy string, do func(context.Context, *core.Core) (outcome, error)) tea.Cmd {
	if err := m.stillBusy(); err != nil {
		return m.warn(err.Error() + "; esc cancels it")
	}
	options := m.Core
	m.busy = busy
	return m.action.start(m.ctx, func(ctx context.Context) update {
		var result outcome
		c, err := core.Open(options)
		if err == nil {
			result, err = do(ctx, c)
			c.Close()
		}
		return func(m *model) tea.Cmd {
			if m.refresh(); err != nil {
				return m.fail(err)
			}
			return m.conclude(result)
		}
	})
}

func (m *model) stillBusy() error {
	if m.action.running() {
		return errors.New(cmp.Or(m.busy, "The last action") + " is not done yet")
	}
	return nil
}

func (m *model) conclude(o outcome) tea.Cmd {
	var then tea.Cmd
	if o.then != nil {
		then = o.then(m)
	}
	switch {
	case o.terminal != nil:
		return tea.Exec(&takeover{outcome: o}, back)
	case o.handBack != "", o.focused && (m.Popup || m.Print):
		m.chose, m.handedBack = true, o.handBack
		return tea.Quit
	case len(o.warnings) > 0:
		return tea.Batch(then, m.warn(strings.Join(append(o.warnings, o.says...), " · ")))
	case len(o.says) > 0:
		return tea.Batch(then, m.say(strings.Join(o.says, " ")))
	}
	return then
}

// back is the message on the browser's return from another program.
func back(err error) tea.Msg {
	return update(func(m *model) tea.Cmd {
		if m.refresh(); err != nil {
			return m.fail(err)
		}
		return nil
	})
}

// takeover gives an outcome the terminal. If that fails, the browser comes back.
type takeover struct {
	outcome
	streams term.Streams
}

func (t *takeover) SetStdin(io.Reader)    {}
func (t *takeover) SetStdout(w io.Writer) { t.streams.Err = w }
func (t *takeover) SetStderr(io.Writer)   {}

func (t *takeover) Run() error {
	for _, text := range t.says {
		t.streams.Hint("%s", text)
	}
	for _, text := range t.warnings {
		t.streams.Warn(text)
	}
	return t.terminal()
}

// open carries out a plan: inside tmux in a pane, and outside in the browser's place.
func (o Options) open(ctx context.Context, c *core.Core, plan core.Plan, notes ...string) (result outcome, err error) {
	result.says, result.warnings = notes, plan.Warnings
	switch {
	case c.Tmux().Inside():
		opened, err := c.Launch(ctx, plan, core.Beside, result.warn)
		result.says, result.focused = append([]string{"Opened " + opened.Label + "."}, notes...), true
		return result, err
	case o.Print:
		result.handBack, err = plan.ShellLine()
		return result, err
	}
	result.terminal = func() error {
		_, err := c.Launch(context.WithoutCancel(ctx), plan, core.InPlace, warnOnTerminal)
		return err
	}
	return result, c.CanLaunch(plan.Harness, core.InPlace)
}

func warnOnTerminal(warning string) { term.System(osenv.Current()).Warn(warning) }

// arrive follows a pane's getting the focus: outside tmux, the terminal has yet to show it.
func (o Options) arrive(c *core.Core, pane tmux.Pane) (outcome, error) {
	switch {
	case c.Tmux().Inside():
		return outcome{focused: true}, nil
	case o.Print:
		return outcome{handBack: attachLine(c, pane)}, nil
	}
	return outcome{terminal: func() error { return c.Attach(pane) }}, nil
}

func attachLine(c *core.Core, pane tmux.Pane) string {
	return launch.ShellLine(harness.Command{Argv: tmux.Server{Env: c.Env, Socket: pane.Socket}.AttachArgv(pane)})
}

var errDemo = errors.New("not in the demo, whose sessions are made up")
