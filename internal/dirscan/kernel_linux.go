//go:build linux && (amd64 || arm64)

package dirscan

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// statAt takes a name that a NUL follows. unix.Fstatat would copy it to add one.
func statAt(fd int, name string, stat *unix.Stat_t) error {
	_, _, errno := unix.Syscall6(unix.SYS_NEWFSTATAT, uintptr(fd), uintptr(unsafe.Pointer(unsafe.StringData(name))), uintptr(unsafe.Pointer(stat)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// datesFolders reports whether a file system is known to change a folder's ctime with each name that comes or goes.
// Network and foreign file systems may not.
func datesFolders(fd int) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(fd, &system) != nil {
		return false
	}
	switch system.Type {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
