// Package catalog knows which sessions exist. Open walks every store and compares
// it with the cache; transcripts that changed are read only when an answer needs them.
//
// A Catalog is one look at the stores. To see later changes, open another.
package catalog

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"skein/internal/harness"
	"skein/internal/osenv"
	"skein/internal/proc"
	"skein/internal/safefile"
)

// Options say where to look and what to keep.
type Options struct {
	Harnesses  []harness.Harness
	Env        osenv.Env
	ExtraRoots map[string][]string // by harness name
	CacheDir   string              // "" reads and writes no cache
	// Once promises that the process opens only a few catalogues, which lets it open them faster.
	Once bool
	// Progress, if set, hears from many goroutines how many transcripts have been read.
	Progress func(done, total int)
	// Amend, if set, adds what the stores do not know, each time sessions are put together.
	Amend func(*Catalog)
	// Reports, if set, says whether a process tells its session by other means, and so casts no doubt on the rest.
	Reports func(h harness.Harness, pid int) bool
	// Rescue, if set, is shown each harness's stores and returns the kept sources that have left them.
	Rescue func(harness.Harness, []*harness.Scan) []*harness.Scan
}

// Store is one root of one harness, and what was found there.
type Store struct {
	Harness harness.Harness
	Extra   bool // from config
	Kept    bool // skein's own, of sessions that their CLI deleted
	*harness.Scan
}

// Catalog is the sessions of all stores.
type Catalog struct {
	Stores      []*Store
	Transcripts []*Transcript
	// Shrunk says that transcripts which the cache knew are gone.
	Shrunk bool
	// Shadowed are the sources that are further links to a file of Transcripts.
	Shadowed []*harness.Source

	options Options
	cache   *cache
	folders *folders    // nil without a cache
	byID    []*Session  // nil until put together
	stale   atomic.Bool // transcripts were read since
	holders map[string][]harness.Holder
}

// Open finds every transcript, and reads none.
func Open(options Options) *Catalog {
	c := &Catalog{options: options, cache: newCache(options), holders: map[string][]harness.Holder{}}
	means := &harness.Scan{Remember: c.cache.remember, System: proc.NewTable()}
	var work sync.WaitGroup
	var mu sync.Mutex
	var kept []*Store
	work.Go(c.cache.load)
	if options.CacheDir != "" {
		c.folders = loadFolders(c.cache)
		means.Names = c.folders
	}
	for _, h := range options.Harnesses {
		stores := c.storesOf(h, means)
		c.Stores = append(c.Stores, stores...)
		work.Go(func() {
			for _, store := range stores {
				h.Discover(store.Scan)
			}
			holders := probe(h, stores, means.System)
			rescued := c.rescue(h, stores)
			mu.Lock()
			defer mu.Unlock()
			c.holders[h.Info().Name], kept = holders, append(kept, rescued...)
		})
	}
	work.Wait()
	go mask("") // builds its tables, which every listing needs, on a core that the rest leaves idle
	c.Stores = append(c.Stores, kept...)
	c.match()
	return c
}

func (c *Catalog) rescue(h harness.Harness, stores []*Store) (kept []*Store) {
	if c.options.Rescue == nil {
		return nil
	}
	scans := make([]*harness.Scan, len(stores))
	for i, store := range stores {
		scans[i] = store.Scan
	}
	for _, scan := range c.options.Rescue(h, scans) {
		kept = append(kept, &Store{Harness: h, Kept: true, Scan: scan})
	}
	return kept
}

func (c *Catalog) storesOf(h harness.Harness, means *harness.Scan) (stores []*Store) {
	own := h.Roots(c.options.Env)
	for i, root := range slices.Concat(own, c.options.ExtraRoots[h.Info().Name]) {
		root = filepath.Clean(root)
		if !slices.ContainsFunc(stores, func(s *Store) bool { return s.Root == root }) {
			stores = append(stores, &Store{Harness: h, Extra: i >= len(own), Scan: means.Beside(root)})
		}
	}
	return stores
}

// match pairs each source with what the cache knows of it.
func (c *Catalog) match() {
	for _, store := range c.Stores {
		for _, batch := range store.Batches {
			for i := range batch {
				source := &batch[i]
				t := c.cache.row(source.Key)
				if t.Source != nil {
					c.Shadowed = append(c.Shadowed, source)
					continue
				}
				if t.stamp != source.Stamp || t.root != source.Root || t.rebased(store.Harness, source) {
					c.cache.renew(t, source)
				}
				t.Harness, t.Source = store.Harness, source
			}
		}
	}
	// In the cache's order, they lie one after another in memory and need little sorting.
	c.Transcripts = slices.DeleteFunc(slices.Clone(c.cache.rows), func(t *Transcript) bool { return t.Source == nil })
	c.Shrunk = c.cache.forget(c.Stores)
}

// Knows reports whether a source still exists: here, or in a store that this
// environment does not use.
func (c *Catalog) Knows(key uint64) bool { return c.cache.byKey[key] != nil }

// Transcript returns the transcript with a key, or nil if these stores lack it.
func (c *Catalog) Transcript(key uint64) *Transcript {
	if t := c.cache.byKey[key]; t != nil && t.Source != nil {
		return t
	}
	return nil
}

// Rest lets the cache's files leave memory. They come back from the system's cache as they are read.
func (c *Catalog) Rest() {
	for _, file := range c.cache.mapped {
		safefile.Evict(file)
	}
	runtime.KeepAlive(c.cache)
}

// Save stores what was read. A cache that cannot be written costs only speed.
func (c *Catalog) Save() error {
	if c.options.CacheDir == "" {
		return nil
	}
	return errors.Join(c.cache.save(), c.folders.save())
}
