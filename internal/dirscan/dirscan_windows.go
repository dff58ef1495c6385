package dirscan

import (
	"io/fs"
	"os"

	"github.com/cespare/xxhash/v2"
)

// ModifiedBoundsWrites is false because Windows may update mtime only when a writer closes the file.
const ModifiedBoundsWrites = false

// ListWith is List. It remembers nothing here.
func ListWith(_ Memory, dir string, wanted func(name string) bool) (Listing, error) {
	entries, err := os.ReadDir(dir)
	var listing Listing
	for _, entry := range entries {
		if !wanted(entry.Name()) {
			continue
		}
		// The size in a directory entry lags behind an open file, so ask the file.
		path := Join(dir, entry.Name())
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			listing.Dirs = append(listing.Dirs, path)
		case info.Mode().IsRegular():
			listing.Files = append(listing.Files, fileOf(path, info))
		}
	}
	return listing, err
}

// Stat examines one file, and reports false if there is no regular file there.
func Stat(path string) (File, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return File{}, false
	}
	return fileOf(path, info), true
}

func fileOf(path string, info fs.FileInfo) File {
	return File{Path: path, Name: info.Name(), Size: info.Size(), Modified: info.ModTime().UnixNano(), Inode: xxhash.Sum64String(path)}
}
