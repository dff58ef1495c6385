package lab

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"skein/internal/lab/mockmodel"
)

// CLI is what a test must know to drive one agent CLI. It is kept apart from the product's own
// knowledge, so that a mistake there cannot hide itself.
type CLI struct {
	Name     string   // skein's name for the harness
	Program  string   // alone, it opens the interactive screen
	AllowAll []string // flags that let every tool run unasked
	Ready    string   // on screen once the CLI takes a prompt
	Busy     string   // on screen while it waits for the model
	Approval string   // on screen while it asks to run a command; empty if by default it never asks

	headless  []string // arguments that answer a prompt on standard input, in JSON
	idField   string   // where that JSON has the session's id
	loaded    string   // printed once start-up is over, if Ready shows sooner
	noDraft   string   // on screen only while the input box is empty
	quit      string
	shellTool string
	shellArgs func(command string) map[string]string
}

// The six CLIs.
var (
	Claude = CLI{
		Name: "claude-code", Program: "claude", AllowAll: []string{"--dangerously-skip-permissions"},
		Ready: "❯", Busy: "esc to interrupt", Approval: "Do you want to proceed?",
		headless: []string{"-p", "--output-format", "json"}, idField: "session_id",
		quit: "/exit", shellTool: "Bash", shellArgs: commandIn("command"),
	}
	Codex = CLI{
		Name: "codex", Program: "codex", AllowAll: []string{"--dangerously-bypass-approvals-and-sandbox"},
		Ready: "Ask Codex to do anything", Busy: "esc to interrupt",
		headless: []string{"exec", "--json", "--skip-git-repo-check"}, idField: "thread_id",
		quit: "/quit", shellTool: "exec_command", shellArgs: commandIn("cmd"),
	}
	Copilot = CLI{
		Name: "copilot", Program: "copilot", AllowAll: []string{"--allow-all"},
		Ready: "/ commands", Busy: "Working", Approval: "Do you want to run this command?",
		headless: []string{"--output-format", "json"}, idField: "sessionId",
		quit: "/exit", shellTool: "bash",
		shellArgs: func(command string) map[string]string {
			return map[string]string{"command": command, "description": "Run a command"}
		},
	}
	OpenCode = CLI{
		Name: "opencode", Program: "opencode",
		Ready: "ctrl+p commands", Busy: "esc interrupt",
		headless: []string{"run", "--format", "json"}, idField: "sessionID",
		quit: "/exit", shellTool: "bash", shellArgs: commandIn("command"),
	}
	Pi = CLI{
		Name: "pi", Program: "pi",
		Ready: "%/128k", Busy: "Working",
		headless: []string{"-p", "--mode", "json"}, idField: "id",
		quit: "/quit", shellTool: "bash", shellArgs: commandIn("command"),
	}
	Gemini = CLI{
		Name: "gemini", Program: "gemini", AllowAll: []string{"--yolo"},
		Ready: "Type your message", Busy: "esc to cancel", Approval: "Allow once",
		headless: []string{"--output-format", "json"}, idField: "session_id",
		noDraft: "Type your message",
		loaded:  "Gemini CLI v", // an earlier prompt would go without the resumed history
		quit:    "/quit", shellTool: "run_shell_command", shellArgs: commandIn("command"),
	}

	CLIs = []CLI{Claude, Codex, Copilot, OpenCode, Pi, Gemini}
)

func commandIn(field string) func(string) map[string]string {
	return func(command string) map[string]string { return map[string]string{field: command} }
}

// Shell returns the line that, in a prompt, has the model run a shell command through this CLI.
func (c CLI) Shell(command string) string { return mockmodel.Use(c.shellTool, c.shellArgs(command)) }

// Each runs test once for each CLI, in parallel subtests that have a lab of their own.
func Each(t *testing.T, clis []CLI, test func(t *testing.T, l *Lab, cli CLI)) {
	t.Helper()
	t.Parallel()
	for _, cli := range clis {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			test(t, New(t), cli)
		})
	}
}

// Headless has a CLI answer one prompt in dir, and returns the id of the session. Flags go to the CLI.
func (l *Lab) Headless(cli CLI, dir, prompt string, flags ...string) string {
	l.t.Helper()
	result := l.Feed(dir, prompt, slices.Concat([]string{cli.Program}, cli.headless, flags)...)
	id := regexp.MustCompile(`"` + cli.idField + `": ?"([^"]+)"`).FindStringSubmatch(result.Stdout)
	if result.Status != 0 || id == nil {
		l.t.Fatalf("%s gave no session: %v", cli.Name, result)
	}
	return id[1]
}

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
	a.enter(prompt+" ", func() bool { return len(a.lab.Model.Requests(match)) > before })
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
	again := time.Now()
	a.enter(a.CLI.quit, func() bool {
		if a.ended() {
			return true
		} else if time.Since(again) > 8*time.Second { // the CLI lost it; the pane may close meanwhile
			a.lab.Run(a.lab.Home, "tmux", "send-keys", "-t", a.ID, "C-u", a.CLI.quit)
			again = time.Now()
		}
		return false
	})
	a.WaitExit()
}

// Command runs a slash command, and waits until done returns true.
func (a *Agent) Command(command string, done func() bool) {
	a.lab.t.Helper()
	a.enter(command, done)
}

// enter presses Enter until the text is taken, since a CLI may drop one that comes during start-up or just after a paste.
func (a *Agent) enter(text string, taken func() bool) {
	a.lab.t.Helper()
	a.Paste(text)
	var pressed time.Time
	pasted := time.Now()
	if text[0] == '/' { // an early Enter can take another command from a menu that is not yet narrowed
		a.WaitFor(text)
		pressed = time.Now()
	}
	a.lab.Until(fmt.Sprintf("%s to take %q", a.CLI.Name, text), func() bool {
		if taken() {
			return true
		}
		if text[0] != '/' && time.Since(pasted) > 15*time.Second {
			if pasted = time.Now(); a.lost(text) {
				a.Paste(text)
			}
		}
		if time.Since(pressed) > 500*time.Millisecond {
			a.lab.Run(a.lab.Home, "tmux", "send-keys", "-t", a.ID, "Enter") // the pane may just have closed
			pressed = time.Now()
		}
		return false
	})
}

// lost reports a paste that a starved CLI dropped while it started. Only a short one is sure to show if it arrived.
func (a *Agent) lost(text string) bool {
	screen := a.Screen("-S", "-")
	firstLine, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	short := len(text) <= 40 && !strings.Contains(text, "\n")
	return !strings.Contains(screen, firstLine[:min(len(firstLine), 40)]) && (short || a.CLI.noDraft != "" && strings.Contains(a.Screen(), a.CLI.noDraft))
}
