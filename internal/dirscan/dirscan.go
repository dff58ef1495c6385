// Package dirscan lists folders together with what identifies each file's
// contents. Every command starts with thousands of these calls, so on Unix it
// asks the kernel directly, relative to the open folder.
package dirscan

import (
	"encoding/binary"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"
)

// File is a regular file. Symbolic links are followed.
type File struct {
	Path     string
	Name     string
	Size     int64
	Modified int64  // in nanoseconds since 1970
	changed  int64  // the inode's change time, which no tool can set back
	Inode    uint64 // survives a move; on Windows it stands for the path
}

// Stamp changes whenever the file's contents might have.
func (f File) Stamp() uint64 {
	return Mix(f.Inode, uint64(f.Size), uint64(f.Modified), uint64(f.changed))
}

// Mix hashes a few numbers into one.
func Mix(values ...uint64) uint64 {
	buf := make([]byte, 0, 64)
	for _, v := range values {
		buf = binary.LittleEndian.AppendUint64(buf, v)
	}
	return xxhash.Sum64(buf)
}

// Listing is what a folder holds. Dead links and special files are left out.
type Listing struct {
	Files []File
	Dirs  []string // whole paths
}

// List reads a folder. Only names that wanted accepts are examined.
func List(dir string, wanted func(name string) bool) (Listing, error) {
	return ListWith(nil, dir, wanted)
}

// Memory holds the names in folders from one run to the next, under stamps that change whenever a name comes or goes.
// Reading names is a third of a walk.
type Memory interface {
	Recall(stamp uint64) (names string, ok bool)
	Keep(stamp uint64, names string)
}

// Settling is how long a folder must have stayed the same to be remembered. A change within one tick
// of a file system's clock would leave its stamp as it was, and a tick can last a second.
const Settling = 2 * time.Second

// Join appends a name to a clean folder path, without filepath.Join's cleaning.
func Join(dir, name string) string { return dir + string(os.PathSeparator) + name }
