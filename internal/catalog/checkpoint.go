package catalog

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"skein/internal/harness"
	"skein/internal/redact"
	"skein/internal/safefile"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/wire"
)

// checkpointSize is the size from which a fold is always worth storing. A shorter transcript is
// read again in a few milliseconds, so its fold is stored only while it is in use: several may be.
const (
	checkpointSize = 4 << 20
	inUseFor       = 24 * time.Hour
)

// checkpointLag is how far a stored fold may trail. Reading that much again is quicker than storing it.
const checkpointLag = 256 << 10

// Mark is how far a source was read, and what it was then.
type Mark struct {
	Stamp uint64
	Size  int64
	Next  session.Cursor
	Seal  uint64
}

// MarkOf notes where a read of a source ended.
func MarkOf(source *harness.Source, progress harness.Progress) Mark {
	return Mark{source.Stamp ^ progress.Basis, source.Size, progress.Next, progress.Seal}
}

// Continues reports whether the source may only have grown since. The harness
// still checks the seal. A change that adds no bytes is a rewrite.
func (m Mark) Continues(t *Transcript) bool {
	return m.Seal != 0 && (t.Source.Size > m.Size || t.Stamp() == m.Stamp)
}

// Code is the layout of a mark in the cache.
func (m *Mark) Code(w *wire.Codec) {
	w.Hash(&m.Stamp)
	wire.Int(w, &m.Size)
	m.Next.Code(w)
	w.Hash(&m.Seal)
}

// checkpoint is a fold in progress.
type checkpoint struct {
	Mark
	fold  session.Fold
	skips Skips
	saved int64 // the size of the source when this was stored
}

func newCheckpoint() *checkpoint { return &checkpoint{fold: session.Fold{Mask: mask}} }

// A first index folds thousands of transcripts, whose trees would be much of its garbage.
var spareCheckpoints = sync.Pool{New: func() any { return newCheckpoint() }}

func (p *checkpoint) reset() {
	p.fold.Reset()
	*p = checkpoint{fold: p.fold}
}

// mask removes escape sequences first, since one inside a key would hide it.
func mask(text string) string { return redact.Mask(safetext.Block(text)) }

func (p *checkpoint) code(w *wire.Codec) {
	p.Code(w)
	p.fold.Code(w)
	p.skips.code(w)
}

func (c *cache) checkpointDir() string { return filepath.Join(c.dir, "folds") }

func (c *cache) checkpointPath(source *harness.Source) string {
	return filepath.Join(c.checkpointDir(), strconv.FormatUint(source.Key, 16))
}

// checkpoint returns the stored fold of a transcript that has only grown, else an empty one.
func (c *cache) checkpoint(t *Transcript) *checkpoint {
	if c.dir != "" && t.Source.Size >= checkpointLag {
		data := readFile(c.checkpointPath(t.Source), c.once && t.grew) // a count of usage reads them all
		if p := newCheckpoint(); wire.Open(data, c.version, p.code) == nil && p.Continues(t) {
			p.saved = p.Size
			return p
		}
	}
	return newCheckpoint()
}

// readFile may map the file only for a process that ends soon. What is decoded points into it, so it can never be released.
func readFile(path string, mapped bool) (data []byte) {
	if mapped {
		data, _, _ = safefile.Map(path)
	} else {
		data, _ = os.ReadFile(path)
	}
	return data
}

func (c *cache) keep(t *Transcript, p *checkpoint) {
	worthwhile := (t.grew || t.Source.Size >= checkpointSize) && t.Source.Size >= p.saved+checkpointLag
	if c.dir != "" && worthwhile && p.Seal != 0 && !holdsSecret(p.fold.Folder()) {
		data := wire.Seal(make([]byte, 0, 4<<10+80*len(p.fold.Tree.Nodes)), c.version, p.code)
		_ = safefile.Replace(c.checkpointPath(t.Source), data) // without it the next read is only slower
	}
}

// sweepCheckpoints removes the folds of transcripts that are gone, and of short ones that are no longer in use.
func (c *cache) sweepCheckpoints() {
	safefile.Sweep(c.checkpointDir(), func(name string) bool {
		key, _ := strconv.ParseUint(name, 16, 64)
		t := c.byKey[key]
		return t == nil || t.Source != nil && t.size < checkpointSize && time.Since(t.Source.Modified) > inUseFor
	})
}
