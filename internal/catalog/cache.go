package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"skein/internal/harness"
	"skein/internal/redact"
	"skein/internal/safefile"
	"skein/internal/wire"
)

// format is raised when a layout or the fold changes.
const format = 1

// Version names everything that cached results depend on.
func Version(harnesses []harness.Harness) string {
	version := fmt.Sprint("skein ", format, " mask ", redact.Version)
	for _, h := range harnesses {
		version += " " + h.Info().Name + strconv.Itoa(h.Info().Decoder)
	}
	return version
}

// cache is one flat file with a row for each transcript, and beside it a folder
// of checkpoints for the long ones.
type cache struct {
	dir, version string
	load         func()
	size         int
	rows         []Transcript
	byKey        map[uint64]*Transcript
	dirty        atomic.Bool
	shrunk       bool

	mu    sync.Mutex
	memos []memo
}

// memo is an answer that a harness asked to have remembered.
type memo struct {
	stamp uint64
	data  []byte
	used  bool
}

func newCache(options Options) *cache {
	c := &cache{dir: options.CacheDir, version: Version(options.Harnesses)}
	c.load = sync.OnceFunc(func() {
		if c.dir != "" {
			data := readRows(c.path(), options.Once)
			c.size = len(data)
			if wire.Open(data, c.version, func(w *wire.Codec) {
				wire.Slice(w, &c.memos, (*memo).code)
				wire.Slice(w, &c.rows, (*Transcript).code)
			}) != nil {
				c.rows, c.memos, c.shrunk = nil, nil, len(data) > 0
			}
		}
		c.byKey = make(map[uint64]*Transcript, len(c.rows))
		for i := range c.rows {
			c.byKey[c.rows[i].key] = &c.rows[i]
		}
	})
	return c
}

// readRows maps the file only for a process that ends soon. Sessions point into
// it, so it can never be released.
func readRows(path string, once bool) (data []byte) {
	if once {
		data, _, _ = safefile.Map(path)
	} else {
		data, _ = os.ReadFile(path)
	}
	return data
}

func (m *memo) code(w *wire.Codec) {
	w.Hash(&m.stamp)
	w.Bytes(&m.data)
}

func (c *cache) path() string { return filepath.Join(c.dir, "catalog") }

func (c *cache) row(key uint64) *Transcript {
	t := c.byKey[key]
	if t == nil {
		t = &Transcript{key: key}
		c.byKey[key] = t
	}
	return t
}

func (c *cache) remember(stamp uint64, compute func() ([]byte, error)) ([]byte, error) {
	c.load()
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range c.memos {
		if m := &c.memos[i]; m.stamp == stamp {
			m.used = true
			return m.data, nil
		}
	}
	data, err := compute()
	if err == nil {
		c.memos = append(c.memos, memo{stamp, data, true})
		c.dirty.Store(true)
	}
	return data, err
}

// forget drops the rows of transcripts that are gone. Those of a store that was
// not looked at stay while it exists, so that switching between two accounts'
// stores does not read each again.
func (c *cache) forget(stores []*Store) bool {
	elsewhere := map[string]bool{}
	for _, store := range stores {
		elsewhere[store.Root] = false
	}
	for i := range c.rows {
		t := &c.rows[i]
		if t.Source != nil {
			continue
		}
		if _, known := elsewhere[t.root]; !known {
			_, err := os.Stat(t.root)
			elsewhere[t.root] = err == nil
		}
		if !elsewhere[t.root] {
			delete(c.byKey, t.key)
			c.shrunk = true
		}
	}
	if c.shrunk {
		c.dirty.Store(true)
	}
	return c.shrunk
}

func (c *cache) save() error {
	if c.dir == "" || !c.dirty.Swap(false) {
		return nil
	}
	memos := slices.DeleteFunc(slices.Clone(c.memos), func(m memo) bool { return !m.used })
	rows := slices.AppendSeq(make([]*Transcript, 0, len(c.byKey)), maps.Values(c.byKey))
	data := wire.Seal(make([]byte, 0, cmp.Or(c.size, 400*len(rows))+64<<10), c.version, func(w *wire.Codec) {
		wire.Slice(w, &memos, (*memo).code)
		wire.Slice(w, &rows, func(t **Transcript, w *wire.Codec) { (*t).code(w) })
	})
	if c.shrunk {
		safefile.Sweep(c.dir, func(string) bool { return false })
		safefile.Sweep(c.checkpointDir(), func(name string) bool {
			key, _ := strconv.ParseUint(name, 16, 64)
			return c.byKey[key] == nil
		})
	}
	return safefile.Replace(c.path(), data)
}
