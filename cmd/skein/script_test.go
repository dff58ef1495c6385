package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"skein/internal/harness/all"
)

// tools are the only programs of the system that a script finds on PATH, so
// that no script can start an agent CLI that happens to be installed.
var tools = []string{"sh", "bash", "cat", "env", "git", "head", "ls", "mkdir", "sleep", "touch", "wc"}

func TestMain(m *testing.M) {
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	for _, h := range all.Harnesses() {
		if h.Info().Program == name {
			os.Exit(fakeCLI(name))
		}
	}
	testscript.Main(m, map[string]func(){"skein": main})
}

// TestScripts runs testdata/*.txtar. HOME is $WORK/home, the time zone is UTC,
// and $WORK within the script's files is replaced by the folder's path.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		Setup:               setUp,
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"absent": absentCommand,
			"fake":   fakeCommand,
			"json":   jsonCommand,
			"status": statusCommand,
		},
	})
}

func setUp(env *testscript.Env) error {
	home, bin := filepath.Join(env.WorkDir, "home"), filepath.Join(env.WorkDir, "bin")
	if err := expandWork(env.WorkDir); err != nil {
		return err
	}
	for _, dir := range []string{home, bin} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	for _, tool := range tools {
		if path, err := exec.LookPath(tool); err == nil {
			if err := os.Symlink(path, filepath.Join(bin, filepath.Base(path))); err != nil {
				return err
			}
		}
	}
	skein := filepath.SplitList(env.Getenv("PATH"))[0] // testscript.Main put it first
	env.Setenv("PATH", bin+string(filepath.ListSeparator)+skein)
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("TMUX_TMPDIR", env.WorkDir)
	env.Setenv("TZ", "UTC")
	return nil
}

func expandWork(work string) error {
	return filepath.WalkDir(work, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, []byte(strings.ReplaceAll(string(data), "$WORK", filepath.ToSlash(work))), 0o600)
	})
}

// fakeCommand is "fake PROGRAM...". It puts stand-ins for agent CLIs on PATH.
func fakeCommand(ts *testscript.TestScript, _ bool, programs []string) {
	self, err := os.Executable()
	ts.Check(err)
	for _, program := range programs {
		ts.Check(os.Symlink(self, filepath.Join(ts.Getenv("WORK"), "bin", program)))
	}
}

// fakeCLI prints how it was started, and exits with $FAKE_STATUS. If
// $FAKE_READY names a file, it creates that and runs until it is killed.
func fakeCLI(name string) int {
	dir, _ := os.Getwd()
	fmt.Printf("argv: %s\ncwd: %s\npid: %d\n", strings.Join(append([]string{name}, os.Args[1:]...), " "), dir, os.Getpid())
	for _, arg := range os.Args[1:] {
		fmt.Printf("arg: %s\n", arg)
	}
	for _, pair := range os.Environ() {
		fmt.Printf("env: %s\n", pair)
	}
	if ready := os.Getenv("FAKE_READY"); ready != "" && os.WriteFile(ready, nil, 0o600) == nil {
		time.Sleep(time.Hour)
	}
	status, _ := strconv.Atoi(os.Getenv("FAKE_STATUS"))
	return status
}

// statusCommand is "status N PROGRAM ARGS...": exec, with the exit status checked.
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(*exec.ExitError) //nolint:errorlint // Exec does not wrap
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
