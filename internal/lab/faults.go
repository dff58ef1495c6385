package lab

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Rounds is how often a test of kills repeats: 20, or $SKEIN_LAB_ROUNDS.
func Rounds() int {
	if rounds, _ := strconv.Atoi(os.Getenv("SKEIN_LAB_ROUNDS")); rounds > 0 {
		return rounds
	}
	return 20
}

// KillWithin runs skein and sends it SIGKILL at a random moment before a limit. Its status is -1 if that ended it.
func (l *Lab) KillWithin(limit time.Duration, args ...string) Result {
	var stdout, stderr strings.Builder
	cmd := l.Command(l.Home, append([]string{"skein"}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return Result{Stderr: err.Error(), Status: setupFailed}
	}
	defer time.AfterFunc(rand.N(limit), func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // the status tells
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Starve stops the children of a pane's program, and returns. They go on after a while.
func (p *Pane) Starve(while time.Duration) {
	p.lab.t.Helper()
	leader := p.Format("#{pane_pid}") // tmux would wake it at once
	var children []string
	for _, pid := range p.lab.Processes("TMUX_PANE=" + p.ID) {
		if child := strconv.Itoa(pid); child != leader {
			children = append(children, child)
		}
	}
	signal := func(name string) {
		_ = p.lab.Command(p.lab.Home, "sh", "-c", "kill "+name+" "+strings.Join(children, " ")).Run() // one may have ended
	}
	signal("-STOP")
	time.AfterFunc(while, func() { signal("-CONT") })
}

const smallDisk = "disk"

// SmallDisk returns the top of a file system of a few MB. There is one, so only one test may use it.
func (l *Lab) SmallDisk() string {
	if !Isolated() {
		l.t.Skip("mounting a file system needs namespaces")
	}
	return filepath.Join(l.runDir, smallDisk)
}
