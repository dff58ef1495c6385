// Package index finds which ranges of which transcripts hold a word or part of one.
//
// It is a set of immutable segments behind one manifest that is replaced
// atomically. It stores no text and no positions: a search reads the ranges that
// it names. Whatever is missing from it or fails its checksum is indexed again,
// and a process that cannot write keeps its additions in memory.
package index

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skein/internal/catalog"
	"skein/internal/safefile"
	"skein/internal/wire"
)

// format is raised when the layout, the folding or the cutting of words changes.
const format = " index 8"

const segmentSuffix = ".seg"

// Index is one state of the index. Reading it is safe for concurrent use; updating it is not.
type Index struct {
	dir, version string
	manifest     []byte // as last read or written
	segments     []*segment
	marks        []mark
	runs         []run
	byKey        map[uint64]int // in marks
	count        int
	writable     bool // while the lock is held and writes succeed
}

// mark is how far a source has been indexed.
type mark struct {
	key uint64
	catalog.Mark
	run int32 // one more than the place of its first live run
}

// run is consecutive documents of one source in one segment.
type run struct {
	key          uint64
	segment      int
	first, count int
	dead         bool  // the source was rewritten since
	next         int32 // one more than the place of the source's next live run
}

// Open loads the index below a cache folder. One that is missing, damaged or outdated is empty.
func Open(cacheDir, version string) *Index {
	x := &Index{dir: filepath.Join(cacheDir, "index"), version: version + format}
	// Between reading the manifest and opening its segments, a writer may merge some away.
	for tries := 0; !x.load() && tries < 2; tries++ {
	}
	return x
}

func (x *Index) manifestPath() string { return filepath.Join(x.dir, "manifest") }

func (x *Index) code(c *wire.Codec) {
	wire.Slice(c, &x.segments, func(s **segment, c *wire.Codec) {
		if c.Decoding() {
			*s = &segment{}
		}
		(*s).code(c)
	})
	wire.Slice(c, &x.marks, func(m *mark, c *wire.Codec) { c.Hash(&m.key); m.Code(c) })
	wire.Slice(c, &x.runs, func(r *run, c *wire.Codec) {
		c.Hash(&r.key)
		wire.Int(c, &r.segment)
		wire.Int(c, &r.first)
		wire.Int(c, &r.count)
		c.Bool(&r.dead)
	})
}

// load reports whether every segment could be opened. Those that are open already are kept.
func (x *Index) load() bool {
	data, _ := os.ReadFile(x.manifestPath())
	if x.manifest != nil && wire.Checksum(data) == wire.Checksum(x.manifest) && len(data) == len(x.manifest) {
		return !x.Damaged()
	}
	opened := x.segments
	if x.manifest = data; wire.Open(data, x.version, x.code) != nil {
		x.segments, x.marks, x.runs = nil, nil, nil
	}
	for i, s := range x.segments {
		if known := slices.IndexFunc(opened, func(o *segment) bool { return o.name == s.name }); known >= 0 {
			x.segments[i] = opened[known]
		} else {
			s.open(filepath.Join(x.dir, s.name))
		}
	}
	x.renumber()
	return !x.Damaged()
}

func (x *Index) renumber() {
	x.count = 0
	for _, s := range x.segments {
		s.base, x.count = x.count, x.count+s.count()
	}
	x.byKey = make(map[uint64]int, len(x.marks))
	for i := range x.marks {
		x.byKey[x.marks[i].key], x.marks[i].run = i, 0
	}
	for i := range slices.Backward(x.runs) {
		if m, known := x.byKey[x.runs[i].key]; known && !x.runs[i].dead {
			x.runs[i].next, x.marks[m].run = x.marks[m].run, int32(i+1)
		}
	}
}

// save publishes the index as it stands. After a failed write the rest of the update stays in memory.
func (x *Index) save() {
	if x.writable {
		x.manifest = wire.Seal(make([]byte, 0, 64*len(x.runs)+64<<10), x.version, x.code)
		x.writable = safefile.Replace(x.manifestPath(), x.manifest) == nil
	}
}

// sweep removes the segments that the manifest no longer names.
func (x *Index) sweep() {
	if x.writable {
		safefile.Sweep(x.dir, func(name string) bool {
			return strings.HasSuffix(name, segmentSuffix) && !slices.ContainsFunc(x.segments, func(s *segment) bool { return s.name == name })
		})
	}
}

// Damaged reports whether a segment has failed a check. If so, answers since the
// last Update may lack documents, and another Update mends it.
func (x *Index) Damaged() bool {
	return slices.ContainsFunc(x.segments, func(s *segment) bool { return s.damaged.Load() })
}

// Len returns the number of documents, which are numbered from zero.
func (x *Index) Len() int { return x.count }

// Doc returns a document by its number.
func (x *Index) Doc(number int) Doc {
	i, _ := slices.BinarySearchFunc(x.segments, number+1, func(s *segment, next int) int { return s.base - next })
	return x.segments[i-1].doc(number - x.segments[i-1].base)
}

// Run is consecutive documents of one source.
type Run struct {
	First, End int
	segment    *segment
}

// Runs yields the documents of the source with a key, in order.
func (x *Index) Runs(key uint64) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		m, known := x.byKey[key]
		if !known {
			return
		}
		for i := x.marks[m].run; i > 0; i = x.runs[i-1].next {
			r, s := &x.runs[i-1], x.segments[x.runs[i-1].segment]
			if !yield(Run{s.base + r.first, s.base + r.first + r.count, s}) {
				return
			}
		}
	}
}

// Classes returns the Class of each of its documents, or nil if their segment is damaged.
func (r Run) Classes() []byte {
	if classes := r.segment.classOf(); classes != nil {
		return classes[r.First-r.segment.base : r.End-r.segment.base]
	}
	return nil
}
