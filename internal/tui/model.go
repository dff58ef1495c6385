package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/term"
)

type model struct {
	Options
	ctx   context.Context
	again chan struct{}
	// after is tea.Tick, unless a test keeps the time.
	after func(time.Duration, update) tea.Cmd

	width, height int
	shade         term.Colour // behind the selected row, once the terminal has told its background
	look          core.Look
	progress      progress

	sessions sessionList
	hosts    hostAnswers
	agents   agentList
	preview  preview
	reader   *reader
	dialog   dialog
	message  message

	action  job
	busy    string            // what the action is doing
	held    []tea.KeyPressMsg // typed ahead of the results that they are meant for
	mouse   mouse
	armedBy int    // the serial of its warning
	armed   string // the pane of the lead that the next press of the key closes

	chose      bool
	handedBack string
	fatal      error // why there was never anything to show
}

type progress struct {
	task        string
	done, total int
}

// update is a message that says itself what it changes.
type update func(*model) tea.Cmd

func newModel(ctx context.Context, options Options) *model {
	options.Core.Progress, options.Core.Once = nil, false
	m := &model{Options: options, ctx: ctx, again: make(chan struct{}, 1)}
	m.after = func(d time.Duration, then update) tea.Cmd {
		return tea.Tick(d, func(time.Time) tea.Msg { return then })
	}
	m.query().set(options.Query)
	return m
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	cmds := []tea.Cmd{m.handle(msg), m.sync()}
	for len(m.held) > 0 && !m.awaitsRows() && !m.actsBriefly() {
		key := m.held[0]
		m.held = m.held[1:]
		cmds = append(cmds, m.press(key), m.sync())
	}
	return tea.Batch(cmds...)
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case update:
		return msg(m)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.shade = shadeOn(msg.IsDark())
	case tea.FocusMsg:
		m.refresh()
	case tea.MouseMsg:
		return m.point(msg)
	case tea.PasteMsg:
		return m.handle(tea.KeyPressMsg{Code: tea.KeyExtended, Text: msg.Content, Mod: pasted})
	case tea.KeyPressMsg:
		if m.mustWait(msg) {
			m.held = append(m.held, msg)
			return nil
		}
		return m.press(msg)
	}
	return nil
}

// sync starts whatever work the state now calls for.
func (m *model) sync() tea.Cmd {
	if m.look.Core == nil || m.width == 0 {
		return nil
	}
	return tea.Batch(m.syncSessions(), m.syncHosts(), m.syncAgents(), m.syncPreview(), m.syncReader())
}

// see takes in a new look at the stores.
func (m *model) see(look core.Look, err error) tea.Cmd {
	if err != nil && m.look.Core == nil {
		m.fatal = err
		return tea.Quit
	} else if err != nil {
		return m.fail(err)
	}
	before := m.look
	if m.look = look.Showing(m.Core.View); !look.Partial {
		m.progress = progress{}
	}
	if before.Core == nil && m.Notes.ID != "" {
		m.dialog = &notesDialog{key: m.Notes}
	}
	if len(look.Notices) > 0 && !slices.Equal(look.Notices, before.Notices) {
		return m.warn(strings.Join(look.Notices, "; "))
	}
	return nil
}

// refresh asks for a new look without waiting for a file to change.
func (m *model) refresh() {
	select {
	case m.again <- struct{}{}:
	default:
	}
}

// query returns the field that typing goes to on the current tab.
func (m *model) query() *field {
	if m.Agents {
		return &m.agents.query
	}
	return &m.sessions.query
}

// job is background work of which only the latest counts.
type job struct{ cancel context.CancelFunc }

func (j *job) running() bool { return j.cancel != nil }

func (j *job) stop() {
	if j.running() {
		j.cancel()
		j.cancel = nil
	}
}

// start cancels the work before it. work must not touch the model, but its update may.
func (j *job) start(parent context.Context, work func(context.Context) update) tea.Cmd {
	j.stop()
	ctx, cancel := context.WithCancel(parent)
	j.cancel = cancel
	return func() tea.Msg {
		apply := work(ctx)
		return update(func(m *model) tea.Cmd {
			if ctx.Err() != nil {
				return nil
			}
			j.stop()
			return apply(m)
		})
	}
}

// message is a remark at the foot of the screen. A key or a few seconds end it.
type message struct {
	text   string
	colour term.Colour
	serial int
}

func (m *model) tell(colour term.Colour, text string, lasts time.Duration) tea.Cmd {
	serial := m.message.serial + 1
	m.message = message{safetext.Line(text), colour, serial}
	return m.after(lasts, func(m *model) tea.Cmd {
		if m.message.serial == serial {
			m.message.text = ""
		}
		return nil
	})
}

func (m *model) say(text string) tea.Cmd  { return m.tell(term.Green, text, 6*time.Second) }
func (m *model) warn(text string) tea.Cmd { return m.tell(term.Yellow, text, 15*time.Second) }
func (m *model) fail(err error) tea.Cmd {
	return m.tell(term.Red, core.WithoutFlags(err), time.Minute)
}
