//go:build unix && !linux

package proc

import (
	"os"

	"golang.org/x/sys/unix"

	"skein/internal/dirscan"
)

// Lock reports whether a file's flock is held. On macOS and the BSDs flock and
// fcntl share one table, so F_GETLK sees the lock without taking it.
func (t *Table) Lock(file dirscan.File) Lock {
	f, err := os.Open(file.Path)
	if err != nil {
		return Lock{Known: os.IsNotExist(err)}
	}
	defer f.Close()
	probe := unix.Flock_t{Type: unix.F_RDLCK}
	if unix.FcntlFlock(f.Fd(), unix.F_GETLK, &probe) != nil {
		return Lock{}
	}
	return Lock{Known: true, Held: probe.Type != unix.F_UNLCK, PID: max(int(probe.Pid), 0)}
}
