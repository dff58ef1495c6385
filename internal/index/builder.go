package index

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"skein/internal/words"
)

// builder gathers the documents of one segment. It sees every word of every
// transcript, so its table is laid out to answer for a short word from one cache line.
type builder struct {
	slots      []slot
	vocabulary []byte   // each word, then a line end
	starts     []uint32 // of each word in vocabulary, then its end
	postings   []uint32 // the words of each document, one document after another
	docEnds    []int    // in postings
	docs       []Doc
	spans      []words.Span
}

// slot holds a word of up to 8 bytes as itself, and a longer one as its hash.
type slot struct {
	key     uint64
	word    uint32
	lastDoc uint32 // counted from one
}

// longWord marks a hashed key. A short word's last byte is never 0xff, which UTF-8 does not use.
const longWord = 0xff << 56

func newBuilder() *builder { return &builder{slots: make([]slot, 1<<12), starts: []uint32{0}} }

func (b *builder) reset() {
	clear(b.slots)
	b.vocabulary, b.starts, b.postings, b.docEnds, b.docs = b.vocabulary[:0], b.starts[:1], b.postings[:0], b.docEnds[:0], b.docs[:0]
}

// full reports whether the builder has grown to the size of a segment, which bounds its memory.
func (b *builder) full() bool {
	return len(b.postings) > 3<<20 || len(b.starts) > 600<<10 || len(b.vocabulary) > 16<<20
}

// add indexes folded text as one document.
func (b *builder) add(doc Doc, folded []byte) {
	number, previous := uint32(len(b.docs)+1), uint32(0)
	doc.pairs = newPairFilter(doc.Class, len(folded))
	for len(folded) > 0 {
		// A piece at a time keeps the spans in the processor's cache.
		cut := min(len(folded), 32<<10)
		if gap := bytes.IndexAny(folded[cut:], " \n"); gap >= 0 {
			cut += gap
		} else {
			cut = len(folded)
		}
		b.spans = words.Split(b.spans[:0], folded[:cut])
		for _, span := range b.spans {
			word := folded[span.Start:span.End]
			head, tail := edges(word)
			doc.pairs.add(pairOf(previous, head))
			previous = tail
			if s := b.intern(word); s.lastDoc != number {
				s.lastDoc, b.postings = number, append(b.postings, s.word)
			}
		}
		folded = folded[cut:]
	}
	b.endDoc(doc)
}

func (b *builder) endDoc(doc Doc) {
	b.docs, b.docEnds = append(b.docs, doc), append(b.docEnds, len(b.postings))
}

func (b *builder) intern(word []byte) *slot {
	var key uint64
	switch {
	case len(word) > 8:
		key = xxhash.Sum64(word) | longWord
	case cap(word) >= 8:
		key = binary.LittleEndian.Uint64(word[:8]) & (^uint64(0) >> ((64 - 8*uint(len(word))) & 63))
	default:
		var padded [8]byte
		copy(padded[:], word)
		key = binary.LittleEndian.Uint64(padded[:])
	}
	for i := b.home(key); ; i = (i + 1) & (len(b.slots) - 1) {
		s := &b.slots[i]
		if s.key == key && (key < longWord || bytes.Equal(b.word(s.word), word)) {
			return s
		}
		if s.key == 0 {
			return b.insert(s, key, word)
		}
	}
}

func (b *builder) home(key uint64) int {
	return int(key * 0x9e3779b97f4a7c15 >> (bits.LeadingZeros64(uint64(len(b.slots)-1)) & 63))
}

func (b *builder) word(number uint32) []byte {
	return b.vocabulary[b.starts[number] : b.starts[number+1]-1]
}

func (b *builder) insert(s *slot, key uint64, word []byte) *slot {
	if 3*len(b.starts) > 2*len(b.slots) {
		b.grow()
		return b.intern(word)
	}
	*s = slot{key: key, word: uint32(len(b.starts) - 1)}
	b.vocabulary = append(append(b.vocabulary, word...), '\n')
	b.starts = append(b.starts, uint32(len(b.vocabulary)))
	return s
}

func (b *builder) grow() {
	old := b.slots
	b.slots = make([]slot, 2*len(old))
	for _, s := range old {
		if s.key == 0 {
			continue
		}
		i := b.home(s.key)
		for b.slots[i].key != 0 {
			i = (i + 1) & (len(b.slots) - 1)
		}
		b.slots[i] = s
	}
}
