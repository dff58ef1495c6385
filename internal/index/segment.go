package index

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"sort"
	"sync"
	"sync/atomic"

	"skein/internal/safefile"
	"skein/internal/session"
	"skein/internal/wire"
)

// A segment is an immutable file that maps words to documents. It holds no text.
//
//	vocabulary  "\n", then each word and "\n"; words of hex digits only come last
//	groups      for every 32nd word, its place in vocabulary and in postings (2 × uint32)
//	classes     a byte for each document
//	docs        for each document, its cursor, end, latest time and place in pairs (5 × uint64)
//	pairs       for each document, a filter of its neighbouring words; see pairs.go
//	postings    for each word, a varint length, then its documents as varint gaps
//
// Any part of a word can be searched for, so the vocabulary is scanned and need
// not be sorted. The layout, with a checksum for each page, is in the manifest.
const (
	groupSize = 32
	docSize   = 40
	pageSize  = 32 << 10
)

// Doc is the text of one class in a short range of a source.
type Doc struct {
	Class  Class
	From   session.Cursor
	Before session.Locator
	Latest int64 // the time of its last entry, in milliseconds since 1970
	pairs  pairFilter
}

type layout struct {
	hex, groups, classes, docs, pairs, postings, size int
	checksums                                         []byte
}

func (l *layout) count() int { return l.docs - l.classes }

type segment struct {
	name string
	layout
	data     []byte
	mapped   bool
	verified []atomic.Bool
	damaged  atomic.Bool
	classOf  func() []byte // a copy of classes, which every search reads at random
	base     int           // the number of its first document in the whole index
}

func (s *segment) code(c *wire.Codec) {
	c.String(&s.name)
	for _, field := range [...]*int{&s.hex, &s.groups, &s.classes, &s.docs, &s.pairs, &s.postings, &s.size} {
		wire.Int(c, field)
	}
	c.Bytes(&s.checksums)
}

func (s *segment) attach(data []byte) {
	s.mapped, s.classOf = false, sync.OnceValue(func() (classes []byte) {
		s.guard(func() { classes = bytes.Clone(s.read(s.classes, s.docs)) })
		return classes
	})
	s.data, s.verified = data, make([]atomic.Bool, len(s.checksums)/4)
	s.damaged.Store(len(data) != s.size)
}

func (s *segment) open(path string) {
	data, release, err := safefile.Map(path)
	if s.attach(data); err == nil {
		s.mapped = true
		runtime.AddCleanup(s, func(release func()) { release() }, release)
	}
}

// rest lets a scanned segment leave memory, so that a search holds only one or two at a time.
func (s *segment) rest() {
	if s.mapped {
		safefile.Evict(s.data)
	}
	runtime.KeepAlive(s)
}

// guard runs what reads the segment. A file that was cut short meanwhile is damaged.
func (s *segment) guard(read func()) {
	if !safefile.Guard(read) {
		s.damaged.Store(true)
	}
	runtime.KeepAlive(s)
}

// read returns bytes whose pages have passed their checksums. After a failure it
// returns nil, and the segment's answers must be thrown away.
func (s *segment) read(from, to int) []byte {
	for page := from / pageSize; page*pageSize < to && !s.damaged.Load(); page++ {
		if !s.verified[page].Load() {
			sum := wire.Checksum(s.data[page*pageSize : min((page+1)*pageSize, s.size)])
			good := sum == binary.LittleEndian.Uint32(s.checksums[4*page:])
			if s.verified[page].Store(good); !good {
				s.damaged.Store(true)
			}
		}
	}
	if s.damaged.Load() {
		return nil
	}
	return s.data[from:to]
}

// fields returns a document's five numbers, and false if the segment is damaged.
func (s *segment) fields(number int) (fields [docSize / 8]uint64, ok bool) {
	s.guard(func() {
		data := s.read(s.docs+number*docSize, s.docs+(number+1)*docSize)
		for i := range len(data) / 8 {
			fields[i] = binary.LittleEndian.Uint64(data[8*i:])
		}
	})
	return fields, !s.damaged.Load()
}

func (s *segment) doc(number int) Doc {
	classes := s.classOf()
	field, ok := s.fields(number)
	if !ok {
		return Doc{Before: 1}
	}
	return Doc{
		Class: Class(classes[number]), From: session.Cursor{At: session.Locator(field[0]), Memo: field[1]},
		Before: session.Locator(field[2]), Latest: int64(field[3]),
	}
}

func (s *segment) pairsOf(number int) pairFilter {
	field, _ := s.fields(number)
	start := s.pairs + int(field[4]>>32)
	return s.read(start, start+int(uint32(field[4])))
}

// walker goes through a segment's words in order, keeping its place in the postings.
type walker struct {
	*segment
	vocabulary, table []byte
	word, list        int // where the current word and its list start
	groupEnd          int // in vocabulary
	evicted           int // the postings before this have left memory
}

func (s *segment) walk(vocabularyEnd int) walker {
	return walker{segment: s, vocabulary: s.read(0, vocabularyEnd), table: s.read(s.groups, s.classes), evicted: (s.postings + pageSize) &^ (pageSize - 1)}
}

func (w *walker) group(i int) (word, list int) {
	if 8*i >= len(w.table) {
		return w.groups, w.size
	}
	return int(binary.LittleEndian.Uint32(w.table[8*i:])), w.postings + int(binary.LittleEndian.Uint32(w.table[8*i+4:]))
}

// seek moves on to the word that holds a place in the vocabulary, and returns it and its list.
func (w *walker) seek(at int) (word, list []byte) {
	if at >= w.groupEnd {
		next := sort.Search(len(w.table)/8, func(i int) bool { word, _ := w.group(i); return word > at })
		w.word, w.list = w.group(next - 1)
		var listsEnd int
		w.groupEnd, listsEnd = w.group(next)
		if passed := w.list &^ (1<<19 - 1); w.mapped && passed > w.evicted { // a letter or two is in words all along it
			safefile.Evict(w.data[w.evicted:passed])
			w.evicted = passed
		}
		w.read(w.list, listsEnd)
	}
	for !w.damaged.Load() {
		length, header := binary.Uvarint(w.data[w.list:])
		start, end := w.word, w.word+bytes.IndexByte(w.vocabulary[w.word:], '\n')
		w.word, w.list = end+1, w.list+header+int(length)
		if at <= end {
			return w.vocabulary[start:end], w.data[w.list-int(length) : w.list]
		}
	}
	w.word = len(w.vocabulary)
	return nil, nil
}

// eachDoc decodes a list.
func eachDoc(list []byte, visit func(doc int)) {
	for doc := 0; len(list) > 0; {
		gap, size := binary.Uvarint(list)
		doc, list = doc+int(gap), list[size:]
		visit(doc)
	}
}
