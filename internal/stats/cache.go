package stats

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"skein/internal/catalog"
	"skein/internal/parallel"
	"skein/internal/safefile"
	"skein/internal/session"
	"skein/internal/wire"
)

// format is raised when the layout changes.
const format = " usage 2"

// record is what one transcript spent. It holds no text but the names of models.
type record struct {
	key, stamp  uint64
	first, last int64 // the times of its spends
	models      []string
	sums        []Amount // by model, for a transcript that shares nothing with another
	count       int
	packed      []byte // the spends, which most reports never unpack
}

func (r *record) code(c *wire.Codec) {
	c.Hash(&r.key)
	c.Hash(&r.stamp)
	wire.Int(c, &r.first)
	wire.Int(c, &r.last)
	c.Strings(&r.models)
	wire.Slice(c, &r.sums, (*Amount).code)
	wire.Int(c, &r.count)
	c.Bytes(&r.packed)
}

// spends unpacks the spends into a buffer, which may be nil.
func (r *record) spends(buffer []session.Spend) []session.Spend {
	spends := slices.Grow(buffer[:0], r.count)[:r.count]
	_ = wire.Decode(r.packed, layoutOf(spends)) // the file's checksum has held
	return spends
}

func layoutOf(spends []session.Spend) func(*wire.Codec) {
	return func(c *wire.Codec) {
		for i := range spends {
			spends[i].Code(c)
		}
	}
}

func newRecord(t *catalog.Transcript, spending session.Spending) *record {
	r := &record{key: t.Source.Key, stamp: t.Stamp(), sums: make([]Amount, len(spending.Models))}
	for _, model := range spending.Models {
		r.models = append(r.models, strings.Clone(model)) // it would keep the whole of a stored fold in memory
	}
	bills := bills{}
	for i := range spending.Spends {
		s := &spending.Spends[i]
		if s.At == 0 && !t.LastEntry().IsZero() {
			s.At = t.LastEntry().UnixMilli()
		}
		if t.IsHelper() { // it works while its session waits, and nobody types to it
			s.Active = 0
		}
		if i == 0 {
			r.first = s.At
		}
		r.first, r.last = min(r.first, s.At), max(r.last, s.At)
		r.sums[s.Model].add(amountOf(s, bills, t.IsHelper()))
	}
	r.count, r.packed = len(spending.Spends), wire.Append(nil, layoutOf(spending.Spends))
	return r
}

// Cache has a record for each transcript. It is a file of its own, so that no other command pays for it.
type Cache struct {
	path, version string
	records       map[uint64]*record
	release       func()
}

// Open loads the cache below a folder; "" keeps none. One that is missing, damaged or outdated is empty.
func Open(dir, version string) *Cache {
	c := &Cache{version: version + format, release: func() {}}
	var records []record
	if dir != "" {
		c.path = filepath.Join(dir, "usage")
		data, release, err := safefile.Map(c.path)
		if err == nil {
			c.release = release
		}
		if wire.Open(data, c.version, func(w *wire.Codec) { wire.Slice(w, &records, (*record).code) }) != nil {
			records = nil
		}
	}
	c.records = make(map[uint64]*record, len(records))
	for i := range records {
		c.records[records[i].key] = &records[i]
	}
	return c
}

// Close lets go of the file. Reports stay valid.
func (c *Cache) Close() { c.release() }

// Update reads the transcripts that changed, which brings their summaries up to date as well.
func (c *Cache) Update(ctx context.Context, sessions *catalog.Catalog, progress func(done, total int)) error {
	var stale []*catalog.Transcript
	for _, t := range sessions.Transcripts {
		if r := c.records[t.Source.Key]; r == nil || r.stamp != t.Stamp() {
			stale = append(stale, t)
		}
	}
	slices.SortFunc(stale, func(a, b *catalog.Transcript) int { return cmp.Compare(b.Source.Size, a.Source.Size) })
	fresh := make([]*record, len(stale))
	var done atomic.Int64
	parallel.Each(stale, func(i int, t *catalog.Transcript) {
		if ctx.Err() != nil {
			return
		}
		if fold, err := sessions.Fold(ctx, t); err == nil {
			fresh[i] = newRecord(t, fold.Spending())
		} else if ctx.Err() == nil {
			t.Err = err // Warnings tells of it
		}
		progress(int(done.Add(1)), len(stale))
	})
	changed := false
	for _, r := range fresh {
		if r != nil {
			c.records[r.key], changed = r, true
		}
	}
	c.save(sessions, changed)
	return cmp.Or(ctx.Err(), sessions.ReadAll(ctx))
}

// Prune removes the records of transcripts that are gone.
func (c *Cache) Prune(sessions *catalog.Catalog) { c.save(sessions, false) }

func (c *Cache) save(sessions *catalog.Catalog, changed bool) {
	records, size := make([]*record, 0, len(c.records)), 0
	for key, r := range c.records {
		if sessions.Knows(key) {
			records, size = append(records, r), size+len(r.packed)+200
		}
	}
	if c.path == "" || !changed && len(records) == len(c.records) {
		return
	}
	data := wire.Seal(make([]byte, 0, size), c.version, func(w *wire.Codec) {
		wire.Slice(w, &records, func(r **record, w *wire.Codec) { (*r).code(w) })
	})
	if safefile.Replace(c.path, data) != nil {
		_ = os.Remove(c.path) // a cache that cannot be written costs only speed
	}
}
