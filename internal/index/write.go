package index

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"skein/internal/wire"
)

// encoder lays segments out; see segment.go. It keeps its buffers from one to the next.
type encoder struct {
	data, groups []byte
	lists        []list
}

// list is where a word's documents are being measured or written.
type list struct{ at, lastDoc uint32 }

// encode returns the builder's contents as a segment, which lasts until the next call.
func (b *builder) encode() (data []byte, l layout) {
	e := &b.encoder
	e.measure(b)
	data, e.groups = append(slices.Grow(e.data[:0], 2*len(b.vocabulary)+2*len(b.postings)), '\n'), e.groups[:0]
	var written, postingsSize uint32
	b.eachInOrder(func() { l.hex = len(data) - 1 }, func(number int, word []byte) {
		if written%groupSize == 0 {
			e.groups = binary.LittleEndian.AppendUint32(e.groups, uint32(len(data)))
			e.groups = binary.LittleEndian.AppendUint32(e.groups, postingsSize)
		}
		size := e.lists[number].at
		e.lists[number] = list{at: postingsSize, lastDoc: size}
		data, written, postingsSize = append(append(data, word...), '\n'), written+1, postingsSize+varintSize(size)+size
	})
	l.groups, data = len(data), append(data, e.groups...)
	l.classes = len(data)
	for _, doc := range b.docs {
		data = append(data, byte(doc.Class))
	}
	l.docs = len(data)
	var pairsSize uint64
	for _, doc := range b.docs {
		for _, field := range [...]uint64{uint64(doc.From.At), doc.From.Memo, uint64(doc.Before), uint64(doc.Latest), pairsSize<<32 | uint64(len(doc.pairs))} {
			data = binary.LittleEndian.AppendUint64(data, field)
		}
		pairsSize += uint64(len(doc.pairs))
	}
	l.pairs, l.postings = len(data), len(data)+int(pairsSize)
	l.size = l.postings + int(postingsSize)
	data = slices.Grow(data, l.size-len(data))
	for _, doc := range b.docs {
		data = append(data, doc.pairs...)
	}
	e.data = data[:l.size]
	e.invert(b, e.data[l.postings:])
	for page := range slices.Chunk(e.data, pageSize) {
		l.checksums = binary.LittleEndian.AppendUint32(l.checksums, wire.Checksum(page))
	}
	return e.data, l
}

// eachInOrder visits the words, and last those of hex digits only.
func (b *builder) eachInOrder(atHex func(), visit func(number int, word []byte)) {
	for _, hex := range [...]bool{false, true} {
		atHex()
		for number := range len(b.starts) - 1 {
			if word := b.word(uint32(number)); isHex(word) == hex {
				visit(number, word)
			}
		}
	}
}

// measure leaves the size of each word's list in at.
func (e *encoder) measure(b *builder) {
	e.lists = slices.Grow(e.lists[:0], len(b.starts)-1)[:len(b.starts)-1]
	clear(e.lists)
	lists, start := e.lists, 0
	for doc, end := range b.docEnds {
		for _, word := range b.postings[start:end] {
			l := &lists[word]
			l.at, l.lastDoc = l.at+varintSize(uint32(doc)-l.lastDoc), uint32(doc)
		}
		start = end
	}
}

// invert turns each document's words into each word's documents. Each list must hold its place in at and its size in lastDoc.
func (e *encoder) invert(b *builder, postings []byte) {
	for i, l := range e.lists {
		e.lists[i] = list{at: l.at + uint32(binary.PutUvarint(postings[l.at:], uint64(l.lastDoc)))}
	}
	start := 0
	for doc, end := range b.docEnds {
		appendDoc(postings, e.lists, b.postings[start:end], uint32(doc))
		start = end
	}
}

func appendDoc(postings []byte, lists []list, words []uint32, doc uint32) {
	for _, word := range words {
		l := &lists[word]
		at, gap := l.at, doc-l.lastDoc
		if gap < 1<<14 { // one byte and two are equally likely, so they share a path
			second := (127 - gap) >> 31
			postings[at+second] = byte(gap >> 7)
			postings[at] = byte(gap&127 | second<<7)
			at += 1 + second
		} else {
			at += uint32(binary.PutUvarint(postings[at:], uint64(gap)))
		}
		*l = list{at, doc}
	}
}

func varintSize(n uint32) uint32 { return uint32(9*bits.Len32(n|1)+64) / 64 }

func isHex(word []byte) bool {
	return !slices.ContainsFunc(word, func(b byte) bool { return b > 'f' }) // a word holds only digits, letters and non-ASCII
}
