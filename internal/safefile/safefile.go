// Package safefile writes owner-only files that a reader sees whole or not at all.
package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const tempPrefix = ".skein-tmp-"

// Replace puts data at path. It does not sync, so it suits only files that carry
// a checksum and can be rebuilt.
func Replace(path string, data []byte) error {
	return write(path, bytesOf(data), false, os.Rename)
}

// ReplaceDurably is Replace for a file that cannot be rebuilt.
func ReplaceDurably(path string, data []byte) error {
	return write(path, bytesOf(data), true, os.Rename)
}

// Create puts data at path, durably, and fails with fs.ErrExist if the path is taken.
func Create(path string, data []byte) error {
	return write(path, bytesOf(data), true, os.Link)
}

// CreateFrom is Create for contents that fill writes. They can be made again, so it does not sync.
func CreateFrom(path string, fill func(io.Writer) error) error {
	Sweep(filepath.Dir(path), func(string) bool { return false }) // nothing else tidies a harness's folder
	return write(path, fill, false, os.Link)
}

// Stream is ReplaceDurably for contents that fill writes.
func Stream(path string, fill func(io.Writer) error) error {
	return write(path, fill, true, os.Rename)
}

// Link puts a hard link to a file, or to what a symbolic link leads to, at path.
func Link(file, path string) error {
	file, err := filepath.EvalSymlinks(file)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	if err := os.Link(file, path); !errors.Is(err, os.ErrExist) {
		return err
	}
	temp := filepath.Join(filepath.Dir(path), tempPrefix+strconv.Itoa(os.Getpid()))
	defer func() { _ = os.Remove(temp) }() // already gone after a rename
	if err := os.Link(file, temp); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// IsTemporary recognises the name of a file that is still being written.
func IsTemporary(name string) bool { return strings.HasPrefix(name, tempPrefix) }

func bytesOf(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		// Linux caches a file in pieces as large as its writes, and maps a whole piece for a reader of one byte.
		for piece := range slices.Chunk(data, 128<<10) {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		return nil
	}
}

func write(path string, fill func(io.Writer) error, durable bool, publish func(from, to string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), tempPrefix+"*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }() // already gone after a rename
	if err = fill(temp); err == nil && durable {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return publish(temp.Name(), path)
}

// Sweep removes the files in dir that unwanted names, and the temporary files
// of writers that were killed. What cannot be removed is left for the next sweep.
func Sweep(dir string, unwanted func(name string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		remove := false
		if !IsTemporary(entry.Name()) {
			remove = unwanted(entry.Name())
		} else if info, err := entry.Info(); err == nil {
			remove = time.Since(info.ModTime()) > time.Minute
		}
		if remove {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
