//go:build unix

package launch

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func makePipe(path string) error { return syscall.Mkfifo(path, 0o600) }

// Supervise runs an order in this terminal and waits for its end. It calls hungUp as
// soon as the terminal closes, also if that happens while the program is still running.
func Supervise(order Order, hungUp func()) (Exit, error) {
	if err := os.Setenv("PATH", order.Env.Get("PATH")); err != nil {
		return Exit{}, err
	}
	path, err := Find(order.Argv[0])
	if err != nil {
		return Exit{}, err
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGTERM)
	// As the foreground group it gets the keys' signals, and tmux reports its name and folder.
	child := &exec.Cmd{
		Path: path, Args: order.Argv, Dir: order.Env.Dir, Env: order.Env.Vars, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Foreground: true},
	}
	if err := child.Start(); err != nil {
		return Exit{}, fmt.Errorf("start %s: %w", order.Argv[0], err)
	}
	signal.Ignore(syscall.SIGTTOU) // this process still writes to the terminal afterwards
	pid := child.Process.Pid
	ended := make(chan int, 1)
	go func() { ended <- wait(pid) }()

	var exit Exit
	var patience <-chan time.Time
	for {
		select {
		case exit.Status = <-ended:
			// A program can end from the same cause before the signal arrives here.
			select {
			case caught := <-signals:
				exit.note(caught, hungUp)
			case <-time.After(50 * time.Millisecond):
			}
			if _, err := unix.IoctlGetWinsize(unix.Stdin, unix.TIOCGWINSZ); err != nil { // on a busy machine, that can take longer
				exit.note(syscall.SIGHUP, hungUp)
			}
			if exit.HungUp {
				awaitGroup(pid)
			}
			return exit, nil
		case caught := <-signals:
			_ = syscall.Kill(-pid, caught.(syscall.Signal)) // it may have ended
			exit.note(caught, hungUp)
			patience = time.After(10 * time.Second)
		case <-patience:
			_ = syscall.Kill(-pid, syscall.SIGKILL) // nobody can see or reach it any more
		}
	}
}

func (e *Exit) note(caught os.Signal, hungUp func()) {
	if caught == syscall.SIGTERM {
		e.Terminated = true
	} else if !e.HungUp {
		e.HungUp = true
		hungUp()
	}
}

// wait wakes a program that Ctrl-Z stopped, since there is no shell to do so.
func wait(pid int) int {
	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(pid, &status, syscall.WUNTRACED, nil)
		switch {
		case err == syscall.EINTR:
		case err != nil:
			return 1
		case status.Stopped():
			_ = syscall.Kill(-pid, syscall.SIGCONT)
		case status.Signaled():
			return 128 + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}

// awaitGroup gives the children of a launcher a moment to end too. While this process lives, the session counts as held.
func awaitGroup(group int) {
	for deadline := time.Now().Add(2 * time.Second); syscall.Kill(-group, 0) == nil && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
}
