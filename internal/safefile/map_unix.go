//go:build unix

package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// Map returns a file's bytes without copying them, and a function that releases
// them. It suits files that are only ever replaced whole.
func Map(path string) (data []byte, release func(), err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	data, err = unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	return data, func() { _ = unix.Munmap(data) }, err
}

// Evict takes what Map returned out of the process's memory. It comes back from the system's cache when next read.
func Evict(mapped []byte) { _ = unix.Madvise(mapped, unix.MADV_DONTNEED) }
