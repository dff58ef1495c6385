package proc

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"skein/internal/dirscan"
)

func listLocks() ([]flock, error) {
	data, err := os.ReadFile("/proc/locks")
	var locks []flock
	for line := range strings.Lines(string(data)) {
		// 1: FLOCK  ADVISORY  WRITE 4242 fe:00:1234 0 EOF
		if _, rest, ok := strings.Cut(line, " WRITE "); ok && strings.Contains(line, ": FLOCK ") {
			var lock flock
			var major, minor uint32
			if _, err := fmt.Sscanf(rest, "%d %x:%x:%d", &lock.pid, &major, &minor, &lock.inode); err == nil {
				lock.device = unix.Mkdev(major, minor)
				locks = append(locks, lock)
			}
		}
	}
	return locks, err
}

// Lock reports who holds a file's flock.
func (t *Table) Lock(file dirscan.File) Lock {
	locks, err := t.locks()
	for _, lock := range locks {
		if lock.inode == file.Inode && lock.isOn(file.Path) {
			return Lock{Known: true, Held: true, PID: max(lock.pid, 0)}
		}
	}
	return Lock{Known: err == nil}
}

// isOn tells the locked file from one with its inode number on another file system.
// On btrfs and overlayfs a file's device is not the listed one, so there the holder's open files decide.
func (l flock) isOn(path string) bool {
	var file unix.Stat_t
	if unix.Stat(path, &file) != nil {
		return false
	} else if uint64(file.Dev) == l.device { //nolint:unconvert // narrower on some architectures
		return true
	}
	descriptors := Process{PID: l.pid}.file("fd/")
	entries, err := os.ReadDir(descriptors)
	if err != nil {
		return !os.IsPermission(err) // another user's lock is on another file; a vanished holder may have handed it on
	}
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		var open unix.Stat_t
		return unix.Stat(descriptors+entry.Name(), &open) == nil && open.Dev == file.Dev && open.Ino == file.Ino
	})
}
