package index

import (
	"encoding/binary"
	"slices"

	"skein/internal/wire"
)

// encode lays the builder's contents out as a segment; see segment.go.
func (b *builder) encode() (data []byte, l layout) {
	lists, ends := b.invert()
	count := len(b.starts) - 1
	data = make([]byte, 0, len(b.vocabulary)+len(lists)*3/2+2*count+len(b.docs)*(docSize+1)+64)
	postings := make([]byte, 0, len(lists)+count*3/2)
	var groups []byte

	data = append(data, '\n')
	written := 0
	for _, hex := range [...]bool{false, true} {
		l.hex = len(data) - 1
		for number := range count {
			word := b.word(uint32(number))
			if isHex(word) != hex {
				continue
			}
			if written%groupSize == 0 {
				groups = binary.LittleEndian.AppendUint32(groups, uint32(len(data)))
				groups = binary.LittleEndian.AppendUint32(groups, uint32(len(postings)))
			}
			list := lists[ends[number]:ends[number+1]]
			postings = append(binary.AppendUvarint(postings, uint64(len(list))), list...)
			data, written = append(append(data, word...), '\n'), written+1
		}
	}
	l.groups, data = len(data), append(data, groups...)
	l.classes = len(data)
	for _, doc := range b.docs {
		data = append(data, byte(doc.Class))
	}
	l.docs = len(data)
	var pairs []byte
	for _, doc := range b.docs {
		for _, field := range [...]uint64{uint64(doc.From.At), doc.From.Memo, uint64(doc.Before), uint64(doc.Latest), uint64(len(pairs))<<32 | uint64(len(doc.pairs))} {
			data = binary.LittleEndian.AppendUint64(data, field)
		}
		pairs = append(pairs, doc.pairs...)
	}
	l.pairs, data = len(data), append(data, pairs...)
	l.postings, data = len(data), append(data, postings...)
	l.size = len(data)
	for page := range slices.Chunk(data, pageSize) {
		l.checksums = binary.LittleEndian.AppendUint32(l.checksums, wire.Checksum(page))
	}
	return data, l
}

// invert turns each document's words into each word's documents, as varint gaps.
// The list of word n is lists[ends[n]:ends[n+1]].
func (b *builder) invert() (lists []byte, ends []uint32) {
	type state struct{ at, lastDoc uint32 }
	states := make([]state, len(b.starts)-1)
	each := func(visit func(s *state, gap uint32)) {
		start := 0
		for doc, end := range b.docEnds {
			for _, word := range b.postings[start:end] {
				s := &states[word]
				visit(s, uint32(doc)-s.lastDoc)
				s.lastDoc = uint32(doc)
			}
			start = end
		}
	}
	each(func(s *state, gap uint32) {
		for s.at++; gap >= 0x80; gap >>= 7 {
			s.at++
		}
	})
	ends = make([]uint32, len(states)+1)
	for i := range states {
		ends[i+1], states[i] = ends[i]+states[i].at, state{at: ends[i]}
	}
	lists = make([]byte, ends[len(states)])
	each(func(s *state, gap uint32) { s.at += uint32(binary.PutUvarint(lists[s.at:], uint64(gap))) })
	return lists, ends
}

func isHex(word []byte) bool {
	return !slices.ContainsFunc(word, func(b byte) bool { return b > 'f' }) // a word holds only digits, letters and non-ASCII
}
