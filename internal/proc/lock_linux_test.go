package proc

import (
	"os"
	"path/filepath"
	"testing"

	"skein/internal/dirscan"
)

func TestLockListedUnderAnotherDevice(t *testing.T) {
	open, err := os.Create(filepath.Join(t.TempDir(), "lock"))
	if err != nil {
		t.Fatal(err)
	}
	file, _ := dirscan.Stat(open.Name())
	table := Table{locks: func() ([]flock, error) { return []flock{{pid: os.Getpid(), inode: file.Inode}}, nil }}
	if !table.Lock(file).Held {
		t.Error("the holder has this file open, so the lock is on it")
	}
	open.Close()
	if table.Lock(file).Held {
		t.Error("the lock is on another file system's file")
	}
}
