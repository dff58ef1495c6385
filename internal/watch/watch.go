// Package watch tells when anything changes in a set of folders, and costs nothing until then.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// Watcher watches folders, but not those below them.
type Watcher struct {
	// Changed receives once for any number of changes.
	Changed chan struct{}

	system *fsnotify.Watcher // nil if the system has none to spare
	mu     sync.Mutex
	whole  map[string]bool // the folders in which every change counts
	coming map[string]bool // the missing paths whose parent is watched only for their sake
}

// New returns a Watcher. Where the system cannot watch, it never reports, so callers also look now and then.
func New() *Watcher {
	w := &Watcher{Changed: make(chan struct{}, 1), whole: map[string]bool{}, coming: map[string]bool{}}
	if system, err := fsnotify.NewWatcher(); err == nil {
		w.system = system
		go w.listen()
	}
	return w
}

// budget leaves most of the user's watches to other programs. kqueue takes a descriptor for each file in a folder.
func budget() int {
	if runtime.GOOS == "linux" {
		return 4096
	}
	return 64
}

// Set watches as many of the folders as it can, the first ones first, and reports
// whether any is new. One that is missing counts as a change when it appears.
func (w *Watcher) Set(folders []string) (grew bool) {
	if w.system == nil {
		return false
	}
	watched := map[string]bool{}
	for _, folder := range w.system.WatchList() {
		watched[folder] = true
	}
	whole, coming, needed := map[string]bool{}, map[string]bool{}, map[string]bool{}
	add := func(folder string) error {
		if !watched[folder] {
			if err := w.system.Add(folder); err != nil {
				return err
			}
			watched[folder] = true
			grew = grew || !w.whole[folder] // a folder with two names is listed under one
		}
		needed[folder] = true
		return nil
	}
	for _, folder := range folders {
		if len(needed) >= budget() {
			break
		}
		err := add(folder)
		whole[folder] = whole[folder] || err == nil
		for ; errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			coming[folder], err = true, add(filepath.Dir(folder))
		}
	}
	for folder := range watched {
		if !needed[folder] {
			_ = w.system.Remove(folder) // it may be gone already
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.whole, w.coming = whole, coming
	return grew
}

func (w *Watcher) listen() {
	for {
		select {
		case event, open := <-w.system.Events:
			if !open {
				return
			} else if !w.counts(event) {
				continue
			}
		case _, open := <-w.system.Errors: // events were lost
			if !open {
				return
			}
		}
		select {
		case w.Changed <- struct{}{}:
		default:
		}
	}
}

// counts leaves out what merely reading a SQLite database does to the files beside it.
func (w *Watcher) counts(event fsnotify.Event) bool {
	if event.Op == fsnotify.Chmod || strings.HasSuffix(event.Name, "-shm") {
		return false
	}
	if strings.HasSuffix(event.Name, "-wal") {
		if info, err := os.Stat(event.Name); err != nil || info.Size() == 0 {
			return false
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.whole[filepath.Dir(event.Name)] || w.whole[event.Name] || w.coming[event.Name]
}

// Close ends the watching.
func (w *Watcher) Close() {
	if w.system != nil {
		w.system.Close()
	}
}
