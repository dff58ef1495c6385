package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"skein/internal/safefile"
	"skein/internal/wire"
)

// folders is the cache's file of the names in each folder of sessions. It implements dirscan.Memory.
// It has a file of its own, since names change far less often than transcripts.
type folders struct {
	path    string
	version string // the cache's, which covers the mask that Keep goes by
	mu      sync.Mutex
	known   []folder
	byStamp map[uint64]int
	changed bool
}

type folder struct {
	stamp uint64
	names string
	used  bool
}

func loadFolders(c *cache) *folders {
	f := &folders{path: filepath.Join(c.dir, "folders"), version: c.version}
	if data := readFile(f.path, c.once); wire.Open(data, f.version, f.code) != nil {
		f.known, f.changed = nil, len(data) > 0
	}
	f.byStamp = make(map[uint64]int, len(f.known))
	for i := range f.known {
		f.byStamp[f.known[i].stamp] = i
	}
	return f
}

func (f *folders) code(w *wire.Codec) {
	wire.Slice(w, &f.known, func(one *folder, w *wire.Codec) {
		w.Hash(&one.stamp)
		w.String(&one.names)
	})
}

func (f *folders) Recall(stamp uint64) (names string, ok bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	i, ok := f.byStamp[stamp]
	if !ok {
		return "", false
	}
	f.known[i].used = true
	return f.known[i].names, true
}

func (f *folders) Keep(stamp uint64, names string) {
	if holdsSecret(names) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.byStamp[stamp], f.known, f.changed = len(f.known), append(f.known, folder{stamp, names, true}), true
}

// save leaves out the folders that have changed or gone, since they may name a deleted session.
func (f *folders) save() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	unused := func(one folder) bool { return !one.used }
	if !f.changed && !slices.ContainsFunc(f.known, unused) {
		return nil
	}
	f.known, f.byStamp, f.changed = slices.DeleteFunc(f.known, unused), map[uint64]int{}, false
	if len(f.known) == 0 {
		return os.RemoveAll(f.path)
	}
	return safefile.Replace(f.path, wire.Seal(nil, f.version, f.code))
}
