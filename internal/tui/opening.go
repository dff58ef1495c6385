package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// opening runs the model in a program. The program draws as soon as Init returns, and then not for a frame's
// time. So Init waits for the first rows, which would otherwise come after an empty frame.
type opening struct {
	*model
	program *tea.Program
	early   chan tea.Msg
	opened  chan struct{}
}

func newOpening(m *model, options ...tea.ProgramOption) *opening {
	o := &opening{model: m, early: make(chan tea.Msg), opened: make(chan struct{})}
	o.program = tea.NewProgram(o, options...)
	return o
}

// send hands a message to Init while that waits, and from then on to the program.
func (o *opening) send(msg tea.Msg) {
	select {
	case o.early <- msg:
	case <-o.opened:
		o.program.Send(msg)
	case <-o.ctx.Done():
	}
}

func (o *opening) Init() tea.Cmd {
	defer close(o.opened)
	start := func(cmd tea.Cmd) {
		if cmd != nil {
			go func() { o.send(cmd()) }()
		}
	}
	start(o.recallSide())
	later := []tea.Cmd{tea.RequestBackgroundColor}
	for patience := time.After(staleAfter); !o.sessions.shown.asked && o.fatal == nil; {
		select {
		case msg := <-o.early:
			if later = append(later, o.handle(msg)); o.look.Core != nil && o.width > 0 {
				start(o.syncSessions())
			}
		case <-patience:
			return tea.Batch(later...)
		}
	}
	return tea.Batch(later...)
}

func (o *opening) Update(msg tea.Msg) (tea.Model, tea.Cmd) { return o, o.update(msg) }
