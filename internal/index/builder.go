package index

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"

	"skein/internal/prefault"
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
	pairs      []Pair
	encoder    encoder
	repeats    repeats
	keys       [batchSize]uint64
	touched    uint64 // only keeps the compiler from dropping those loads
}

type slot struct {
	key     uint64
	word    uint32
	lastDoc uint32 // counted from one
}

// A builder is full at any of these sizes, which bounds its memory.
const (
	maxPostings   = 3 << 20
	maxWords      = 256 << 10
	maxVocabulary = 16 << 20
)

// newBuilder makes room for what so many bytes of transcript usually hold, since growing would make much garbage.
func newBuilder(bytes int64) *builder {
	postings := int(min(bytes/64, maxPostings*9/8))
	words := postings/11 + 1<<10
	return &builder{
		slots: prefault.Scattered[slot](1 << bits.Len(uint(words))), vocabulary: make([]byte, 0, 12*words),
		starts: make([]uint32, 1, words), postings: make([]uint32, 0, postings),
	}
}

func (b *builder) reset() {
	clear(b.slots)
	b.vocabulary, b.starts, b.postings, b.docEnds, b.docs = b.vocabulary[:0], b.starts[:1], b.postings[:0], b.docEnds[:0], b.docs[:0]
}

func (b *builder) full() bool {
	return len(b.postings) > maxPostings || len(b.starts) > maxWords || len(b.vocabulary) > maxVocabulary
}

// add indexes folded text as one document.
func (b *builder) add(doc Doc, folded []byte) {
	doc.pairs = newPairFilter(doc.Class, len(folded))
	b.repeats.reset()
	folded = slices.Grow(folded, slack)
	var previous neighbours
	for len(folded) > 0 {
		// A piece at a time keeps the spans in the processor's cache.
		cut := min(len(folded), 16<<10)
		if gap := bytes.IndexAny(folded[cut:], " \n"); gap >= 0 {
			cut += gap
		} else {
			cut = len(folded)
		}
		b.spans = words.Split(b.spans[:0], folded[:cut])
		for batch := range slices.Chunk(b.spans, batchSize) {
			b.pairs = previous.pairs(b.pairs, folded, batch)
			doc.pairs.add(b.pairs)
			b.post(folded, b.repeats.drop(unsafe.Pointer(&folded[0]), batch))
		}
		folded = folded[cut:]
	}
	b.endDoc(doc)
}

// post adds a batch of words to the open document.
func (b *builder) post(folded []byte, found []words.Span) {
	keys := keysOf(b.keys[:len(found)], folded, found)
	// Loads that nothing waits for overlap, so the table's cache misses are taken together.
	var touched uint64
	for _, key := range keys {
		touched += b.slots[b.home(key)].key
	}
	b.touched = touched
	number, count := uint32(len(b.docs)+1), len(b.postings)
	postings := slices.Grow(b.postings, len(keys))[:count+len(keys)]
	for i, key := range keys {
		s := &b.slots[b.home(key)]
		if s.key != key {
			s = b.intern(key, folded[found[i].Start:found[i].End])
		}
		postings[count] = s.word
		if s.lastDoc != number {
			count++
		}
		s.lastDoc = number
	}
	b.postings = postings[:count]
}

func (b *builder) endDoc(doc Doc) {
	b.docs, b.docEnds = append(b.docs, doc), append(b.docEnds, len(b.postings))
}

func (b *builder) intern(key uint64, word []byte) *slot {
	for i := b.home(key); ; i = (i + 1) & (len(b.slots) - 1) {
		s := &b.slots[i]
		if s.key == key {
			return s
		}
		if s.key == 0 {
			return b.insert(s, key, word)
		}
	}
}

func (b *builder) home(key uint64) int {
	return int(key * scatter >> (bits.LeadingZeros64(uint64(len(b.slots)-1)) & 63))
}

func (b *builder) word(number uint32) []byte {
	return b.vocabulary[b.starts[number] : b.starts[number+1]-1]
}

func (b *builder) insert(s *slot, key uint64, word []byte) *slot {
	if 3*len(b.starts) > 2*len(b.slots) {
		b.grow()
		return b.intern(key, word)
	}
	*s = slot{key: key, word: uint32(len(b.starts) - 1)}
	b.vocabulary = append(append(b.vocabulary, word...), '\n')
	b.starts = append(b.starts, uint32(len(b.vocabulary)))
	return s
}

func (b *builder) grow() {
	old := b.slots
	b.slots = prefault.Scattered[slot](2 * len(old))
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
