package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestCreatingSweepsOnlyWhatAKilledWriterLeft(t *testing.T) {
	dir, old := t.TempDir(), time.Now().Add(-time.Hour)
	left, theirs, busy := filepath.Join(dir, tempPrefix+"1"), filepath.Join(dir, ".tmp-1"), filepath.Join(dir, tempPrefix+"2")
	if err := errors.Join(Replace(left, nil), Replace(theirs, nil), Replace(busy, nil), os.Chtimes(left, old, old), os.Chtimes(theirs, old, old),
		CreateFrom(filepath.Join(dir, "new"), bytesOf(nil))); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{left: false, theirs: true, busy: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: exists is %t, want %t", filepath.Base(path), err == nil, want)
		}
	}
}
