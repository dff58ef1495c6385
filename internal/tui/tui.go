// Package tui is the browser. It shows what core publishes, and calls core for every action.
//
// One model owns the screen, and its update does no I/O:
//
//	follow.Follower ── a Look after each change ──▶ model ── sync ──▶ jobs: search, preview, agents
//	keys and mouse ─────────────────────────────▶       ── act ───▶ a Core of the action's own
//
// A job or an action answers with an update, which is applied to the model in turn.
package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	xterm "golang.org/x/term"

	"skein/internal/core"
	"skein/internal/follow"
	"skein/internal/osenv"
	"skein/internal/store"
)

const framesPerSecond = 120

// Options say how the browser opens.
type Options struct {
	Core   core.Options
	Launch core.LaunchOptions // for whatever it resumes
	Alone  bool               // and that without its group
	Query  string
	Agents bool      // open on the Agents tab
	Notes  store.Key // open on this session's notes, and end with them
	Popup  bool      // end once a pane has the focus
	Print  bool      // hand commands back in place of running them here
	Demo   bool      // the sessions are made up, so nothing may be started
}

// Run shows the browser on the controlling terminal. It returns the command that the
// person chose to have handed back, if any, and context.Canceled if they left without a choice.
func Run(ctx context.Context, terminal osenv.Env, options Options) (command string, err error) {
	in, out := os.Stdin, os.Stdout
	if options.Print { // the shell is capturing the output
		if in, out, err = tea.OpenTTY(); err != nil {
			return "", fmt.Errorf("the browser needs a terminal: %w", err)
		}
		defer in.Close()
		defer out.Close()
	}
	// With a thread to spare, the system lets a key's echo interrupt a search. Go's own scheduler would take 10 ms to.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	ctx, stop := context.WithCancel(ctx)
	m := newModel(ctx, options)
	m.width, m.height, _ = xterm.GetSize(int(out.Fd())) // the program tells it too, but only after Init
	o := newOpening(m, tea.WithContext(ctx), tea.WithInput(in), tea.WithOutput(out), tea.WithEnvironment(terminal.Vars),
		tea.WithColorProfile(profileOf(terminal)), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler())
	var following sync.WaitGroup
	following.Go(func() { m.follower(o.send).Run(ctx) })
	_, err = o.program.Run()
	stop()
	following.Wait() // so that what was indexed is kept
	if errors.Is(err, context.Canceled) || err == nil && !m.chose {
		err = context.Canceled
	}
	return m.handedBack, cmp.Or(m.fatal, err)
}

// profileOf asks only the environment. The library's own detection runs tmux, which would delay the first frame.
func profileOf(terminal osenv.Env) colorprofile.Profile {
	if terminal.Get("NO_COLOR") != "" {
		return colorprofile.ASCII
	} else if runtime.GOOS == "windows" {
		return colorprofile.ANSI256
	}
	return max(colorprofile.Env(terminal.Vars), colorprofile.ANSI)
}

// follower sends the model each Look, and the progress of any work that lasts.
func (m *model) follower(send func(tea.Msg)) follow.Follower {
	const quietFor, every = 300 * time.Millisecond, 100 * time.Millisecond
	var mu sync.Mutex
	var due time.Time
	options := m.Core
	options.WillSearch = m.Query != ""
	options.Progress = func(task string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if now := time.Now(); due.IsZero() {
			due = now.Add(quietFor)
		} else if now.After(due) {
			due = now.Add(every)
			send(update(func(m *model) tea.Cmd { m.progress = progress{task, done, total}; return nil }))
		}
	}
	return follow.Follower{Options: options, Again: m.again, Publish: func(look core.Look, err error) {
		mu.Lock()
		defer mu.Unlock()
		if !look.Partial {
			due = time.Time{}
		}
		send(update(func(m *model) tea.Cmd { return m.see(look, err) }))
	}}
}
