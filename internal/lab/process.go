package lab

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"skein/internal/lab/mockmodel"
)

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

func (r Result) String() string {
	return fmt.Sprintf("exit status %d\nstdout: %s\nstderr: %s", r.Status, r.Stdout, r.Stderr)
}

// Command prepares a program to run in dir, with the lab's environment and PATH. It is killed when the test ends.
func (l *Lab) Command(dir string, argv ...string) *exec.Cmd {
	return l.command(l.t.Context(), dir, argv)
}

func (l *Lab) command(ctx context.Context, dir string, argv []string) *exec.Cmd {
	// env looks the program up in the lab's PATH, where exec would use the test's own.
	cmd := exec.CommandContext(ctx, "/usr/bin/env", argv...)
	cmd.Dir = l.Path(dir)
	cmd.Env = append(l.environ(), "PWD="+cmd.Dir)
	cmd.WaitDelay = 2 * time.Second // a detached child may keep the pipes open
	return cmd
}

// Run runs a program in dir to its end, with no input.
func (l *Lab) Run(dir string, argv ...string) Result {
	l.t.Helper()
	return l.Feed(dir, "", argv...)
}

// Feed is Run with standard input.
func (l *Lab) Feed(dir, input string, argv ...string) Result {
	l.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), mockmodel.Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := l.command(ctx, dir, argv)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		l.t.Fatalf("%q did not finish: %v\nstdout: %s\nstderr: %s", argv, err, &stdout, &stderr)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Output runs a program that must succeed, and returns what it printed without the last newline.
func (l *Lab) Output(dir string, argv ...string) string {
	l.t.Helper()
	result := l.Run(dir, argv...)
	if result.Status != 0 {
		l.t.Fatalf("%q: %v", argv, result)
	}
	return strings.TrimSuffix(result.Stdout, "\n")
}

// Git runs a git command that must succeed.
func (l *Lab) Git(dir string, args ...string) string {
	l.t.Helper()
	return l.Output(dir, append([]string{"git"}, args...)...)
}

// Skein runs skein from HOME, which is no session's folder.
func (l *Lab) Skein(args ...string) Result {
	l.t.Helper()
	return l.Run(l.Home, append([]string{"skein"}, args...)...)
}

// SkeinJSON runs a skein command that must succeed, with --json added, and decodes what it prints.
func (l *Lab) SkeinJSON(into any, args ...string) {
	l.t.Helper()
	out := l.Output(l.Home, slices.Concat([]string{"skein"}, args, []string{"--json"})...)
	if err := json.Unmarshal([]byte(out), into); err != nil {
		l.t.Fatalf("skein %q: %v in:\n%s", args, err, out)
	}
}

// Reboot ends every process of the lab, tmux first, as a power cut would. The files stay and the lab can be used again.
func (l *Lab) Reboot() {
	l.t.Helper()
	// The server goes first so that it runs no hook for the panes that die.
	if pid, err := strconv.Atoi(strings.TrimSpace(l.Run(l.Home, "tmux", "display-message", "-p", "#{pid}").Stdout)); err == nil {
		kill(pid)
		l.Until("the tmux server to end", func() bool { return gone(pid) }) // or a pane would take its agent's end for a crash
	}
	l.killAll()
}

// Processes returns the ids of the lab's live processes that have all the given NAME=VALUE pairs in their environment.
// The scratch HOME marks a process as the lab's, however far it has detached. It finds none without /proc.
func (l *Lab) Processes(env ...string) []int {
	env = append(slices.Clip(env), "HOME="+l.Home)
	files, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is well formed
	var pids []int
	for _, file := range files {
		data, _ := os.ReadFile(file) // unreadable means gone, or someone else's
		has := strings.Split(string(data), "\x00")
		if !slices.ContainsFunc(env, func(pair string) bool { return !slices.Contains(has, pair) }) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (l *Lab) killAll(env ...string) {
	l.t.Helper()
	var dying []int
	l.Until("killed processes to end", func() bool {
		pids := l.Processes(env...)
		// Newest first, so that no child outlives its launcher for long enough to tidy up.
		slices.Sort(pids)
		for _, pid := range slices.Backward(pids) {
			kill(pid)
		}
		dying = slices.DeleteFunc(append(dying, pids...), gone)
		return len(pids)+len(dying) == 0
	})
}

// gone is true once a process has no thread left. It loses its environment sooner, while it still holds its locks.
func gone(pid int) bool {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	status := string(data)
	return err != nil || strings.Contains(status, "State:\tZ") && strings.Contains(status, "Threads:\t1\n")
}

func kill(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		_ = process.Kill() // it may have ended by itself
		_ = process.Release()
	}
}
