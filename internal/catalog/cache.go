package catalog

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"skein/internal/harness"
	"skein/internal/prefault"
	"skein/internal/redact"
	"skein/internal/safefile"
	"skein/internal/wire"
)

// format is raised when a layout or the fold changes.
const format = 10

// Version names everything that cached results depend on.
func Version(harnesses []harness.Harness) string {
	version := fmt.Sprint("skein ", format, " mask ", redact.Version)
	for _, h := range harnesses {
		version += " " + h.Info().Name + strconv.Itoa(h.Info().Decoder)
	}
	return version
}

// Nearly every command finds that a session or two have grown. Their rows go in
// a small file, and the large one is written only when this many have gathered.
const maxRecent = 128

// cache is a flat file with a row for each transcript, a small one with the rows
// that changed since, and a folder of checkpoints for the long transcripts.
// A row is checked against its source, so any mix of old and new files is right.
type cache struct {
	dir, version string
	once         bool
	load         func()
	mapped       [][]byte
	rows         []*Transcript // as saved, in the order of their ids; then newer ones
	room         []Session     // for the first assembly, made while the stores are walked
	byKey        map[uint64]*Transcript
	dirty        atomic.Bool
	shrunk       bool

	mu    sync.Mutex
	memos []memo

	mending sync.Mutex
	mended  map[*Transcript]body // in place of those that failed their checksums
}

// memo is an answer that a harness asked to have remembered.
type memo struct {
	stamp uint64
	data  []byte
	used  bool
}

func newCache(options Options) *cache {
	c := &cache{dir: options.CacheDir, version: Version(options.Harnesses), once: options.Once, mended: map[*Transcript]body{}}
	c.load = sync.OnceFunc(func() {
		settled, recent := c.read(settledFile), c.read(recentFile)
		c.rows, c.byKey = make([]*Transcript, len(settled), len(settled)+maxRecent), make(map[uint64]*Transcript, len(settled))
		for i := range settled {
			c.rows[i], c.byKey[settled[i].key] = &settled[i], &settled[i]
		}
		for _, t := range recent {
			t.recent = true
			c.row(t.key).row = t.row
		}
		c.room = prefault.Make[Session](len(c.rows) + maxRecent)[:0]
	})
	return c
}

// mend reads a transcript again because its row is damaged, and has the row left out of the next save.
func (c *cache) mend(t *Transcript) body {
	c.mending.Lock()
	defer c.mending.Unlock()
	if _, done := c.mended[t]; !done {
		fold, progress, _ := t.foldAfresh(mask) // the next command reads it in the usual way, and reports a failure
		summary, detail := fold.Result()
		var skips Skips
		var fresh row
		skips.add(progress.Skips)
		fresh.describe(t.id, summary, detail, skips)
		c.mended[t] = fresh.body
		c.dirty.Store(true)
	}
	return c.mended[t]
}

// holdsSecret tells the folders that stay out of the cache. A masked one could not be resumed in.
func holdsSecret(folder string) bool { return redact.Mask(folder) != folder }

func (m *memo) code(w *wire.Codec) {
	w.Hash(&m.stamp)
	w.Bytes(&m.data)
}

func (c *cache) row(key uint64) *Transcript {
	t := c.byKey[key]
	if t == nil {
		t = &Transcript{cache: c, row: row{key: key}}
		c.byKey[key], c.rows = t, append(c.rows, t)
	}
	return t
}

// renew empties the row of a source that has changed.
func (c *cache) renew(t *Transcript, source *harness.Source) {
	grew := t.size > 0 && source.Size > t.size
	if c.dir != "" && !grew && t.size >= checkpointLag { // a later append would hide that it was rewritten
		_ = os.Remove(c.checkpointPath(source))
	}
	t.row = row{key: source.Key, id: source.ID, stamp: source.Stamp, size: source.Size, root: source.Root, grew: grew}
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
	for _, t := range c.rows {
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
	if !c.dirty.Swap(false) {
		return nil
	}
	c.mending.Lock()
	defer c.mending.Unlock()
	memos := slices.DeleteFunc(slices.Clone(c.memos), func(m memo) bool { return !m.used })
	rows := slices.DeleteFunc(slices.Clone(c.rows), func(t *Transcript) bool { return !t.recent })
	if !c.shrunk && len(c.mended) == 0 && len(rows) <= maxRecent && len(c.rows) > 2*maxRecent {
		return c.write(recentFile, memos, rows)
	}
	if c.shrunk {
		safefile.Sweep(c.dir, func(string) bool { return false })
	}
	c.sweepCheckpoints()
	rows = slices.SortedFunc(maps.Values(c.byKey), func(a, b *Transcript) int { return strings.Compare(a.ID(), b.ID()) })
	return errors.Join(c.write(settledFile, nil, rows), c.write(recentFile, memos, nil))
}
