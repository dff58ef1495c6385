//go:build !linux

package proc

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"skein/internal/osenv"
)

func listProcesses() ([]Process, error) {
	pids, err := process.Pids()
	var list []Process
	for _, pid := range pids {
		if argv, err := (&process.Process{Pid: pid}).CmdlineSlice(); err == nil && len(argv) > 0 {
			list = append(list, Process{PID: int(pid), Argv: argv})
		}
	}
	return list, err
}

func listLocks() ([]flock, error) { return nil, errors.ErrUnsupported }

func (p Process) handle() *process.Process { return &process.Process{Pid: int32(p.PID)} }

// Parent returns the pid of the process's parent, or zero.
func (p Process) Parent() int {
	pid, _ := p.handle().Ppid()
	return int(pid)
}

// StartTicks returns the kernel's own start time of a live process, where it has one.
func (p Process) StartTicks() string { return "" }

// Started returns when the process began, and false if it is gone.
func (p Process) Started() (time.Time, bool) {
	ms, err := p.handle().CreateTime()
	return time.UnixMilli(ms), err == nil
}

// Env returns as much of the process's environment and working directory as may be read.
func (p Process) Env() osenv.Env {
	var env osenv.Env
	env.Dir, _ = p.handle().Cwd()
	env.Vars, _ = p.handle().Environ()
	return env
}

// Foreign reports whether the process belongs to another user, root included. To root, none does.
func (p Process) Foreign() bool {
	uids, err := p.handle().Uids()
	return err == nil && len(uids) > 0 && os.Geteuid() > 0 && int(uids[0]) != os.Geteuid()
}

// Foreground reports whether the process gets the keys of its terminal. Where that cannot be told, it does.
func (p Process) Foreground(int) bool {
	foreground, err := p.handle().Foreground()
	return foreground || err != nil
}

// Busy reports whether the process is at work, or kept from it, rather than waiting for something to do.
func (p Process) Busy() bool {
	states, _ := p.handle().Status() // where that cannot be told, it is not
	return slices.Contains(states, process.Running) || slices.Contains(states, process.Stop)
}
