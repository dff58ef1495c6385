//go:build unix

package dirscan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ModifiedBoundsWrites says that a file's mtime is never older than its last write.
const ModifiedBoundsWrites = true

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// List reads a folder. Only names that wanted accepts are examined, and it must not keep them.
func List(dir string, wanted func(name string) bool) (listing Listing, err error) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return listing, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	defer unix.Close(fd)
	buf := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buf)
	for {
		n, err := unix.ReadDirent(fd, buf[:])
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return listing, &fs.PathError{Op: "open", Path: dir, Err: err}
		case n == 0:
			return listing, nil
		default:
			if err := listing.add(fd, dir, buf[:n], wanted); err != nil {
				return listing, err
			}
		}
	}
}

func (l *Listing) add(fd int, dir string, entries []byte, wanted func(string) bool) error {
	files := 0
	for _, kind := range each(entries) {
		if kind == unix.DT_REG {
			files++
		}
	}
	l.Files = slices.Grow(l.Files, files)
	var stat unix.Stat_t
	for name, kind := range each(entries) {
		if name == "." || name == ".." || !wanted(name) {
			continue
		}
		path := Join(dir, name)
		if kind == unix.DT_DIR {
			stat.Mode = unix.S_IFDIR
		} else if err := unix.Fstatat(fd, name, &stat, 0); errors.Is(err, unix.EACCES) {
			return &fs.PathError{Op: "stat", Path: path, Err: err}
		} else if err != nil {
			continue // deleted meanwhile, a dead link or a loop
		}
		switch stat.Mode & unix.S_IFMT {
		case unix.S_IFDIR:
			l.Dirs = append(l.Dirs, path)
		case unix.S_IFREG:
			l.Files = append(l.Files, fileOf(path, path[len(dir)+1:], &stat))
		}
	}
	return nil
}

// each yields the name and type of the kernel's entries. unix.ParseDirent would copy the one and drop the other.
func each(entries []byte) iter.Seq2[string, uint8] {
	var layout unix.Dirent
	return func(yield func(string, uint8) bool) {
		for len(entries) > 0 {
			length := binary.NativeEndian.Uint16(entries[unsafe.Offsetof(layout.Reclen):])
			name := entries[unsafe.Offsetof(layout.Name):length]
			if !yield(unsafe.String(&name[0], bytes.IndexByte(name, 0)), entries[unsafe.Offsetof(layout.Type)]) {
				return
			}
			entries = entries[length:]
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
