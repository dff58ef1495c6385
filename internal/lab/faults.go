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

const smallDisk = "disk"

// SmallDisk returns the top of a file system of a few MB. There is one, so only one test may use it.
func (l *Lab) SmallDisk() string {
	if !Isolated() {
		l.t.Skip("mounting a file system needs namespaces")
	}
	return filepath.Join(l.runDir, smallDisk)
}
