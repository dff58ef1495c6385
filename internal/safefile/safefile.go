// Package safefile writes owner-only files that a reader sees whole or not at all.
package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const tempPrefix = ".tmp-"

// Replace puts data at path. It does not sync, so it suits only files that carry
// a checksum and can be rebuilt.
func Replace(path string, data []byte) error {
	return write(path, false, os.Rename, data)
}

// ReplaceDurably is Replace for a file that cannot be rebuilt.
func ReplaceDurably(path string, data []byte) error {
	return write(path, true, os.Rename, data)
}

// Create puts data at path, durably, and fails with fs.ErrExist if the path is taken.
func Create(path string, data []byte) error {
	return write(path, true, os.Link, data)
}

// CreateFrom is Create for data in pieces that can be made again, so it does not sync.
func CreateFrom(path string, pieces [][]byte) error {
	return write(path, false, os.Link, pieces...)
}

func write(path string, durable bool, publish func(from, to string) error, pieces ...[]byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), tempPrefix+"*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }() // already gone after a rename
	for i := 0; i < len(pieces) && err == nil; i++ {
		_, err = temp.Write(pieces[i])
	}
	if err == nil && durable {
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
		if !strings.HasPrefix(entry.Name(), tempPrefix) {
			remove = unwanted(entry.Name())
		} else if info, err := entry.Info(); err == nil {
			remove = time.Since(info.ModTime()) > time.Minute
		}
		if remove {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
