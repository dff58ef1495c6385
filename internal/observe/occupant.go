package observe

import (
	"slices"

	"skein/internal/harness"
	"skein/internal/proc"
	"skein/internal/tmux"
)

// Occupant returns which of the harnesses has a pane's keys, and its outermost process. The pid is zero if none has.
func Occupant(system *proc.Table, pane tmux.Pane, harnesses ...harness.Harness) (occupant harness.Harness, pid int) {
	for _, h := range harnesses {
		for _, process := range keyholders(system, pane, h) {
			if pid == 0 || (proc.Process{PID: pid}).Below(process.PID) {
				occupant, pid = h, process.PID
			}
		}
	}
	return occupant, pid
}

// Behind reports whether the CLI in a pane has work left, so that it may not yet have read or drawn the keys that it was sent.
func Behind(pane tmux.Pane, h harness.Harness) bool {
	return slices.ContainsFunc(keyholders(proc.NewTable(), pane, h), proc.Process.Busy)
}

// keyholders returns a CLI's processes in the foreground of a pane: often a launcher and its child.
func keyholders(system *proc.Table, pane tmux.Pane, h harness.Harness) []proc.Process {
	if pane.Dead {
		return nil
	}
	processes, _ := system.Running(h.Info().Program) // without a process table, no agent can be seen
	return slices.DeleteFunc(processes, func(p proc.Process) bool { return !p.Foreground(pane.PID) || !p.Below(pane.PID) })
}
