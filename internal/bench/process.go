package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A process is what one run printed and cost.
type process struct {
	stdout []byte
	time   time.Duration
	memory int64 // peak resident bytes
}

// On Linux a child's peak memory starts from its parent's, and this program grows large. So each command is started
// and timed by a fresh copy of this program, which is smaller than anything it measures.
const launcherFlag = "-launch-and-report-to"

// launchIfAsked turns this process into that launcher, and then does not return.
func launchIfAsked() {
	if len(os.Args) < 4 || os.Args[1] != launcherFlag {
		return
	}
	cmd := exec.Command(os.Args[3], os.Args[4:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	start := time.Now()
	err := cmd.Run()
	if elapsed := time.Since(start); cmd.ProcessState != nil {
		err = os.WriteFile(os.Args[2], fmt.Appendln(nil, int64(elapsed), peakMemory(cmd.ProcessState), cmd.ProcessState.ExitCode()), 0o600)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// errNoMatch is exit status 1, by which skein and rg say that nothing matched.
var errNoMatch = errors.New("exit status 1")

// launcher prepares a command with exactly the given environment, and names the file that will tell its cost.
func (b *bench) launcher(env []string, argv ...string) (cmd *exec.Cmd, report string, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, "", err
	}
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return nil, "", err
	}
	report = filepath.Join(b.scratch, "report")
	cmd = exec.CommandContext(b.ctx, self, append([]string{launcherFlag, report, program}, argv[1:]...)...)
	cmd.Env, cmd.Dir = append([]string{}, env...), b.scratch // a nil Env would inherit ours
	return cmd, report, nil
}

// launch runs a command with exactly the given environment and its output in a pipe.
func (b *bench) launch(env []string, argv ...string) (p process, err error) {
	cmd, report, err := b.launcher(env, argv...)
	if err != nil {
		return p, err
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if p.stdout, err = cmd.Output(); err == nil {
		err = p.read(report)
	}
	if err != nil {
		err = fmt.Errorf("%s %q: %w: %s", filepath.Base(argv[0]), argv[1:], err, strings.TrimSpace(stderr.String()))
	}
	return p, err
}

func (p *process) read(report string) error {
	text, err := os.ReadFile(report)
	if err != nil {
		return err
	}
	var status int
	switch _, err = fmt.Sscan(string(text), &p.time, &p.memory, &status); {
	case err != nil || status == 0:
		return err
	case status == 1:
		return errNoMatch
	}
	return fmt.Errorf("exit status %d", status)
}
