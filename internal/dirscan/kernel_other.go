//go:build unix && !(linux && (amd64 || arm64))

package dirscan

import "golang.org/x/sys/unix"

func statAt(fd int, name string, stat *unix.Stat_t) error { return unix.Fstatat(fd, name, stat, 0) }

func datesFolders(int) bool { return false }
