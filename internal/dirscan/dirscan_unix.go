//go:build unix

package dirscan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// ModifiedBoundsWrites says that a file's mtime is never older than its last write.
const ModifiedBoundsWrites = true

// ListWith is List, without reading the folder's names if memory has them. Each file is still examined.
func ListWith(memory Memory, dir string, wanted func(name string) bool) (Listing, error) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return Listing{}, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	defer unix.Close(fd)
	names, err := recallNames(memory, fd, dir)
	if err != nil {
		return Listing{}, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	return examine(fd, dir, names, wanted)
}

func recallNames(memory Memory, fd int, dir string) (string, error) {
	var stat unix.Stat_t
	if memory == nil || unix.Fstat(fd, &stat) != nil {
		return readNames(fd)
	}
	stamp := Mix(fileOf(dir, "", &stat).Stamp(), uint64(stat.Dev), xxhash.Sum64String(dir)) //nolint:unconvert // its type differs by system
	if names, ok := memory.Recall(stamp); ok {
		return names, nil
	}
	settled := time.Since(time.Unix(stat.Ctim.Unix())) > Settling
	names, err := readNames(fd)
	if err == nil && settled && datesFolders(fd) {
		memory.Keep(stamp, names)
	}
	return names, err
}

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// readNames returns, for each entry of a folder, a control byte for its kind, its name and a NUL.
// unix.ParseDirent would drop the kind.
func readNames(fd int) (string, error) {
	buf := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buf)
	var names strings.Builder
	var layout unix.Dirent
	for {
		n, err := unix.ReadDirent(fd, buf[:])
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || n == 0 {
			return names.String(), err
		}
		names.Grow(n * 3 / 4)
		for entries := buf[:n]; len(entries) > 0; {
			length := binary.NativeEndian.Uint16(entries[unsafe.Offsetof(layout.Reclen):])
			name, _, _ := bytes.Cut(entries[unsafe.Offsetof(layout.Name):length], []byte{0})
			if string(name) != "." && string(name) != ".." {
				names.WriteByte('\x10' + entries[unsafe.Offsetof(layout.Type)])
				names.Write(name)
				names.WriteByte(0)
			}
			entries = entries[length:]
		}
	}
}

// each yields the name of each entry, which a NUL follows, and whether it is surely a folder.
func each(names string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for names != "" {
			end := strings.IndexByte(names, 0)
			if !yield(names[1:end], names[0] == '\x10'+unix.DT_DIR) {
				return
			}
			names = names[end+1:]
		}
	}
}

func examine(fd int, dir, names string, wanted func(string) bool) (l Listing, _ error) {
	count := strings.Count(names, "\x00")
	var paths strings.Builder // one allocation for them all
	paths.Grow(count*(len(dir)-1) + len(names))
	var stat unix.Stat_t
	for name, isDir := range each(names) {
		if count--; !wanted(name) {
			continue
		}
		start := paths.Len()
		paths.WriteString(dir)
		paths.WriteByte(os.PathSeparator)
		paths.WriteString(name)
		path := paths.String()[start:]
		if isDir {
			stat.Mode = unix.S_IFDIR
		} else if err := statAt(fd, name, &stat); errors.Is(err, unix.EACCES) {
			return l, &fs.PathError{Op: "stat", Path: path, Err: err}
		} else if err != nil {
			continue // deleted meanwhile, a dead link or a loop
		}
		switch stat.Mode & unix.S_IFMT {
		case unix.S_IFDIR:
			l.Dirs = append(l.Dirs, path)
		case unix.S_IFREG:
			if l.Files == nil {
				l.Files = make([]File, 0, count+1)
			}
			l.Files = append(l.Files, fileOf(path, path[len(dir)+1:], &stat))
		}
	}
	return l, nil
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
