package lab

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/lab/mockmodel"
	"skein/internal/proc"
)

// Agent is a pane that shows a CLI's interactive screen.
type Agent struct {
	*Pane
	CLI CLI
}

// Start opens a CLI in dir, as a person would by hand, and waits until it is ready.
func (l *Lab) Start(cli CLI, dir string, flags ...string) *Agent {
	l.t.Helper()
	return l.Open(dir, append([]string{cli.Program}, flags...)...).Agent(cli)
}

// Agent waits until the pane shows cli ready for a prompt.
func (p *Pane) Agent(cli CLI) *Agent {
	p.lab.t.Helper()
	p.Until(cli.Name+" to be ready", func(string) bool {
		return strings.Contains(p.Screen("-S", "-"), cli.loaded) && strings.Contains(p.Screen(), cli.Ready)
	})
	return &Agent{Pane: p, CLI: cli}
}

// Submit sends a prompt and returns the request in which it reached the model.
func (a *Agent) Submit(prompt string) mockmodel.Request {
	a.lab.t.Helper()
	firstLine, _, _ := strings.Cut(strings.TrimSpace(prompt), "\n")
	match := mockmodel.Prompted(firstLine)
	before := len(a.lab.Model.Requests(match))
	// The reply waits for the last Enter, which would otherwise answer a dialog that the reply opens.
	defer a.lab.Model.Hold(match)()
	// The space closes any completion menu, which would take the Enter.
	a.Enter(prompt+" ", func() bool { return len(a.lab.Model.Requests(match)) > before })
	return a.lab.Model.Requests(match)[before]
}

// Ask sends a prompt of plain words and waits for the turn to end. The model answers "ack: " and the prompt.
func (a *Agent) Ask(prompt string) mockmodel.Request {
	a.lab.t.Helper()
	request := a.Submit(prompt)
	a.WaitFor("ack: " + prompt)
	a.WaitGone(a.CLI.Busy)
	return request
}

// Quit leaves the CLI by its own command and waits for it to end.
func (a *Agent) Quit() {
	a.lab.t.Helper()
	a.Enter(a.CLI.quit, a.ended)
	a.WaitExit()
}

// Enter pastes a prompt or a slash command, and presses Enter until it is taken: a CLI may ignore one that comes
// during start-up or just after a paste. It presses again only when the CLI has caught up. Given two at once,
// Gemini submits its draft twice, and wipes whatever was pasted between them.
func (a *Agent) Enter(text string, taken func() bool) {
	a.lab.t.Helper()
	if a.Paste(text); text[0] == '/' { // an early Enter can take another command from a menu that is not yet narrowed
		a.WaitFor(text)
	} else {
		a.Press("Enter")
	}
	pasted, pressed, calm := time.Now(), time.Now(), 0
	a.lab.Until(fmt.Sprintf("%s to take %q", a.CLI.Name, text), func() bool {
		if calm++; a.behind() {
			calm = 0
		}
		if taken() {
			return true
		}
		if calm >= 2 && time.Since(pressed) > 500*time.Millisecond {
			if time.Since(pasted) > 10*time.Second && a.lost(text) {
				a.Paste(text)
				pasted = time.Now()
			} else {
				a.lab.Run(a.lab.Home, "tmux", "send-keys", "-t", a.ID, "Enter") // the pane may just have closed
			}
			pressed, calm = time.Now(), 0
		}
		return false
	})
}

// lost reports a paste that Gemini dropped while it loaded a history: its box is empty, and the text shows nowhere.
func (a *Agent) lost(text string) bool {
	if a.CLI.noDraft == "" || a.ended() {
		return false
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.Contains(a.Screen(), a.CLI.noDraft) && !strings.Contains(a.Screen("-S", "-", "-J"), firstLine[:min(len(firstLine), 40)])
}

func (a *Agent) behind() bool {
	return slices.ContainsFunc(a.lab.Processes("TMUX_PANE="+a.ID), func(pid int) bool { return proc.Process{PID: pid}.Busy() })
}
