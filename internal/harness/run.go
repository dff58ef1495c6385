package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"skein/internal/osenv"
)

// Process prepares the command as a child of skein that ends with ctx.
func (c Command) Process(ctx context.Context, env osenv.Env) *exec.Cmd {
	process := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	process.Dir, process.Env = c.Dir, env.With(append(slices.Clip(c.Set), "PWD="+c.Dir), c.Unset).Vars
	// Most CLIs are a launcher and its child. An interrupt is passed on; a kill would leave the child running.
	process.Cancel = func() error { return process.Process.Signal(os.Interrupt) }
	process.WaitDelay = 2 * time.Second
	return process
}

// Output runs the command to its end and returns what it printed, after a failure too.
func (c Command) Output(ctx context.Context, env osenv.Env, input string) (string, error) {
	var stdout, stderr strings.Builder
	process := c.Process(ctx, env)
	process.Stdin, process.Stdout, process.Stderr = strings.NewReader(input), &stdout, &stderr
	err := process.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // a server that it started may hold the pipes open
		return stdout.String(), nil
	}
	return stdout.String(), c.Failure(ctx, err, stdout.String()+"\n"+stderr.String())
}

// Failure explains an error of the command with the last line that it printed.
func (c Command) Failure(ctx context.Context, err error, printed string) error {
	const longest = 300
	switch printed = strings.TrimSpace(printed); {
	case ctx.Err() != nil:
		return fmt.Errorf("%s was stopped: %w", c.Argv[0], ctx.Err())
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%s is not installed, or not on PATH", c.Argv[0])
	case printed == "":
		return fmt.Errorf("%s failed: %w", c.Argv[0], err)
	}
	line := printed[strings.LastIndexByte(printed, '\n')+1:]
	return fmt.Errorf("%s failed (%w): %.*s", c.Argv[0], err, longest, line)
}
