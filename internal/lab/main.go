package lab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"skein/internal/lab/standin"
)

// Main passes these to the copies of the test binary that it starts.
const (
	runDirVar = "SKEIN_LAB_RUN"
	stageVar  = "SKEIN_LAB_STAGE"
)

// The values of stageVar.
const (
	stageInit     = "init"     // first process of the new namespaces
	stageIsolated = "isolated" // runs the tests in them
	stageOpen     = "open"     // runs the tests where the system refuses namespaces
)

// setupFailed is the exit status of a process that never got to its work.
const setupFailed = 125

// Main runs the tests of a package that uses New. Call it from TestMain.
//
// It builds skein, then runs the tests in a copy of the test binary that has its own network and process table.
// The first process stays outside, so it can remove the run's folder even after a panic, a timeout or Ctrl-C.
func Main(m *testing.M) {
	var status int
	var err error
	switch os.Getenv(stageVar) {
	case stageInit:
		status, err = runInit()
	case stageIsolated, stageOpen:
		status = m.Run()
	default:
		status, err = supervise()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		status = max(status, 1)
	}
	os.Exit(status)
}

// MainWithStandIn is Main for tests that need no real CLI. Their claude is package standin's.
func MainWithStandIn(m *testing.M) {
	standin.RunIfCalled()
	standingIn = true
	Main(m)
}

var standingIn bool

// Isolated reports whether the tests have their own network and process table.
func Isolated() bool { return os.Getenv(stageVar) == stageIsolated }

func supervise() (int, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("/var/tmp", "skein-lab-") // Codex objects to a HOME under /tmp
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a leftover folder fails no test
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return 0, err
	}
	if err := fillBin(filepath.Join(dir, "bin")); err != nil {
		return 0, err
	}
	if err := os.Setenv(runDirVar, dir); err != nil {
		return 0, err
	}
	status, err := runIsolated(ctx)
	if err == nil {
		return status, nil
	}
	fmt.Fprintf(os.Stderr, "lab: no namespaces (%v); only proxy settings keep the CLIs off the network\n", err)
	return exitStatus(again(ctx, stageOpen))
}

// again returns the command that runs this test binary at the given stage.
func again(ctx context.Context, stage string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Args[0], os.Args[1:]...)
	cmd.Env = append(os.Environ(), stageVar+"="+stage)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func exitStatus(cmd *exec.Cmd) (int, error) {
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

// fillBin puts skein, the CLIs and the programs that they need in the folder that leads every lab's PATH.
func fillBin(bin string) error {
	if err := os.Mkdir(bin, 0o700); err != nil {
		return err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	installed, err := filepath.Abs(cmp.Or(os.Getenv("SKEIN_LAB"), filepath.Join(cache, "skein-lab")))
	if err != nil {
		return err
	}
	programs := []string{"git", "tmux", filepath.Join(installed, "node", "bin", "node")}
	for _, cli := range CLIs {
		programs = append(programs, filepath.Join(installed, "node_modules", ".bin", cli.Program))
	}
	if standingIn {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		if programs = programs[:2]; os.Symlink(self, filepath.Join(bin, standin.Program)) != nil {
			return fmt.Errorf("cannot link the stand-in into %s", bin)
		}
	}
	for _, program := range programs {
		path, err := exec.LookPath(program)
		if err != nil {
			return fmt.Errorf("%w; install git and tmux, and run scripts/install-clis", err)
		}
		if err := os.Symlink(path, filepath.Join(bin, filepath.Base(program))); err != nil {
			return err
		}
	}
	skein := filepath.Join(bin, "skein")
	if built := os.Getenv("SKEIN_LAB_BINARY"); built != "" {
		return os.Symlink(built, skein)
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", skein, "skein/cmd/skein")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build skein: %w\n%s", err, out)
	}
	return nil
}
