package index

import (
	"encoding/binary"
	"math/rand/v2"
	"unsafe"

	"skein/internal/words"
)

const (
	scatter   = 0x9e3779b97f4a7c15 // multiplying by it spreads a key over the high bits
	slack     = 8                  // the room that text needs after it, so that any word can be loaded as eight bytes
	batchSize = 1 << 10
)

// load returns the eight bytes at a place in text that has slack.
func load(text unsafe.Pointer, at int32) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(text, uint32(at)))[:])
}

// repeats drops most of the short words that a document has had before, which are two in three of all.
// It fits the processor's first cache, and its loop has no branch to mispredict.
type repeats struct {
	seen [1 << 12]uint64
	salt uint64 // differs for each document, which spares clearing the table
	kept [batchSize]words.Span
}

func (r *repeats) reset() { r.salt = rand.Uint64() }

// drop returns the words of a batch that may be new.
//
//go:noinline
func (r *repeats) drop(text unsafe.Pointer, batch []words.Span) []words.Span {
	var kept uint
	salt := r.salt
	for _, span := range batch {
		length := uint64(uint32(span.End - span.Start))
		key := load(text, span.Start)<<(-(8*length)%64)*scatter + length + salt // stands for the word if it is short
		place := &r.seen[key>>52]
		r.kept[kept%batchSize] = span
		if *place^key|(length-1)>>3 != 0 {
			kept++
		}
		*place = key
	}
	return r.kept[:kept]
}
