package index

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"skein/internal/catalog"
	"skein/internal/parallel"
)

const (
	lockPatience = 250 * time.Millisecond // enough for another process to add a turn, not for a first index
	maxWorkers   = 4                      // each holds a segment in memory
)

// Update makes the index match the catalogue's transcripts, reading only what
// changed. What a cancelled or killed call has published is kept. It returns the
// transcripts that could not be read.
func (x *Index) Update(ctx context.Context, c *catalog.Catalog, progress func(done, total int)) ([]error, error) {
	if len(x.stale(c)) == 0 && !x.holdsDeleted(c) && !x.Damaged() {
		return nil, nil
	}
	defer x.lock(ctx)()
	x.dropDamaged()
	stale := x.stale(c)
	count := min(parallel.Workers(), maxWorkers, len(stale))
	share := x.schedule(stale) / int64(max(count, 1))

	u := update{Index: x, catalog: c}
	var next, done atomic.Int64
	var workers sync.WaitGroup
	for range count {
		workers.Go(func() {
			w := worker{update: &u, builder: newBuilder(share)}
			for i := int(next.Add(1)) - 1; i < len(stale) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				w.index(ctx, stale[i])
				progress(int(done.Add(1)), len(stale))
			}
			w.publish()
		})
	}
	workers.Wait()
	if ctx.Err() == nil {
		x.tidy(c)
	}
	x.renumber()
	return u.failures, ctx.Err()
}

// schedule orders the work, and returns about how many bytes it is. The newest go first, so that an interrupted
// index has the sessions most likely wanted; but before them any so large that a worker would be left alone with it.
func (x *Index) schedule(stale []*catalog.Transcript) (total int64) {
	for _, t := range stale {
		if total += t.Source.Size; x.markOf(t).Continues(t) {
			total -= x.markOf(t).Size
		}
	}
	excess := func(t *catalog.Transcript) int64 { return max(t.Source.Size, total/64) }
	slices.SortFunc(stale, func(a, b *catalog.Transcript) int {
		return cmp.Or(cmp.Compare(excess(b), excess(a)), b.Source.Modified.Compare(a.Source.Modified))
	})
	return total
}

func (x *Index) markOf(t *catalog.Transcript) catalog.Mark {
	if i, known := x.byKey[t.Source.Key]; known {
		return x.marks[i].Mark
	}
	return catalog.Mark{}
}

// Prune removes the words of deleted transcripts, and indexes nothing.
func (x *Index) Prune(ctx context.Context, c *catalog.Catalog) {
	if x.holdsDeleted(c) || len(x.segments) == 0 && len(x.manifest) > 0 {
		defer x.lock(ctx)()
		if x.writable {
			x.dropDamaged()
			x.tidy(c)
			x.renumber()
		}
	}
}

// lock takes the write lock if it can, and catches up with whoever held it last.
func (x *Index) lock(ctx context.Context) (unlock func()) {
	lock := flock.New(filepath.Join(x.dir, "lock"))
	if os.MkdirAll(x.dir, 0o700) == nil {
		patience, cancel := context.WithTimeout(ctx, lockPatience)
		defer cancel()
		x.writable, _ = lock.TryLockContext(patience, 2*time.Millisecond)
	}
	x.load()
	return func() {
		x.writable = false
		lock.Close()
	}
}

func (x *Index) stale(c *catalog.Catalog) (stale []*catalog.Transcript) {
	for _, t := range c.Transcripts {
		if i, known := x.byKey[t.Source.Key]; !known || x.marks[i].Stamp != t.Stamp() {
			stale = append(stale, t)
		}
	}
	return stale
}

func (x *Index) holdsDeleted(c *catalog.Catalog) bool {
	return slices.ContainsFunc(x.runs, func(r run) bool { return !c.Knows(r.key) })
}

// update is what the workers of one Update share.
type update struct {
	*Index
	catalog  *catalog.Catalog
	mu       sync.Mutex
	failures []error
}

func (u *update) markOf(t *catalog.Transcript) catalog.Mark {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.Index.markOf(t)
}

func (u *update) fail(err error) {
	if !errors.Is(err, os.ErrNotExist) && !errors.Is(err, context.Canceled) {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.failures = append(u.failures, err)
	}
}

// batch is finished work: segments, the runs in them, and the marks that they reach.
type batch struct {
	segments  []*segment
	runs      []run // whose segment counts within the batch
	marks     []mark
	rewritten map[uint64]bool
}

func (u *update) commit(b batch) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for i := range u.runs {
		u.runs[i].dead = u.runs[i].dead || b.rewritten[u.runs[i].key]
	}
	u.append(b.segments, b.runs)
	for _, m := range b.marks {
		if i, known := u.byKey[m.key]; known {
			u.marks[i] = m
		} else {
			u.byKey[m.key], u.marks = len(u.marks), append(u.marks, m)
		}
	}
	u.save()
}

func (x *Index) append(segments []*segment, runs []run) {
	for _, r := range runs {
		r.segment += len(x.segments)
		x.runs = append(x.runs, r)
	}
	x.segments = append(x.segments, segments...)
}
