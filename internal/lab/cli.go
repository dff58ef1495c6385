package lab

import (
	"regexp"
	"slices"
	"testing"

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
	noDraft   string   // on screen only while the input box is empty
	loaded    string   // printed once start-up is over, if Ready shows sooner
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
