//go:build unix

package dirscan

import (
	"errors"
	"io/fs"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

// ModifiedBoundsWrites says that a file's mtime is never older than its last write.
const ModifiedBoundsWrites = true

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// List reads a folder. Only names that wanted accepts are examined.
func List(dir string, wanted func(name string) bool) (Listing, error) {
	fd, names, err := open(dir)
	if err != nil {
		return Listing{}, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	defer unix.Close(fd)
	var listing Listing
	var stat unix.Stat_t
	for i, name := range names {
		if !wanted(name) {
			continue
		}
		if err := unix.Fstatat(fd, name, &stat, 0); errors.Is(err, unix.EACCES) {
			return listing, &fs.PathError{Op: "stat", Path: Join(dir, name), Err: err}
		} else if err != nil {
			continue // deleted meanwhile, a dead link or a loop
		}
		switch stat.Mode & unix.S_IFMT {
		case unix.S_IFDIR:
			listing.Dirs = append(listing.Dirs, Join(dir, name))
		case unix.S_IFREG:
			if listing.Files == nil {
				listing.Files = make([]File, 0, len(names)-i)
			}
			listing.Files = append(listing.Files, fileOf(Join(dir, name), name, &stat))
		}
	}
	return listing, nil
}

func open(dir string) (fd int, names []string, err error) {
	if fd, err = unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err != nil {
		return 0, nil, err
	}
	buf := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buf)
	for {
		n, err := unix.ReadDirent(fd, buf[:])
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			unix.Close(fd)
			return 0, nil, err
		case n == 0:
			return fd, names, nil
		default:
			_, _, names = unix.ParseDirent(buf[:n], -1, names)
		}
	}
}

// Stat examines one file, and reports false if there is no regular file there.
func Stat(path string) (File, bool) {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return File{}, false
	}
	return fileOf(path, filepath.Base(path), &stat), true
}

func fileOf(path, name string, stat *unix.Stat_t) File {
	return File{Path: path, Name: name, Size: stat.Size, Modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano(), Inode: stat.Ino}
}
