package catalog

import (
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"skein/internal/safefile"
	"skein/internal/wire"
)

// A file of rows holds the length of their bodies, the bodies, and then the rest under one seal.
// The bodies are newest first, as listings read them.
const (
	settledFile = "catalog"
	recentFile  = "recent"
	lengthSize  = 8
)

func (c *cache) read(name string) (rows []Transcript) {
	if c.dir == "" {
		return nil
	}
	data, release, err := safefile.Map(filepath.Join(c.dir, name))
	if err != nil {
		return nil
	}
	if c.mapped = append(c.mapped, data); !c.once {
		runtime.AddCleanup(c, func(release func()) { release() }, release)
	}
	var length uint64
	_ = wire.Decode(data, func(w *wire.Codec) { w.Hash(&length) }) // a file that is too short for it fails below
	bodies := data[:min(lengthSize+length, uint64(len(data)))]
	if wire.Open(c.own(data[len(bodies):]), c.version, func(w *wire.Codec) {
		wire.Slice(w, &c.memos, (*memo).code)
		wire.Slice(w, &rows, func(t *Transcript, w *wire.Codec) { t.cache = c; t.code(w, bodies, 0) })
	}) != nil {
		c.memos, c.shrunk = nil, true
		return nil
	}
	return rows
}

func (c *cache) write(name string, memos []memo, rows []*Transcript) error {
	if name == recentFile && len(memos)+len(rows) == 0 {
		return os.RemoveAll(filepath.Join(c.dir, name))
	}
	rows = slices.DeleteFunc(rows, func(t *Transcript) bool { return c.mended[t].data != nil || holdsSecret(t.cwd) })
	room := 64 << 10
	for _, t := range rows {
		room += 160 + len(t.data)
	}
	bodies, places := make([]byte, lengthSize, room), make(map[*Transcript]uint64, len(rows))
	for _, t := range slices.SortedFunc(slices.Values(rows), func(a, b *Transcript) int { return cmp.Compare(b.lastActive, a.lastActive) }) {
		places[t] = uint64(len(bodies))
		bodies = append(bodies, c.own(t.data)...)
	}
	runtime.KeepAlive(c)
	binary.LittleEndian.PutUint64(bodies, uint64(len(bodies)-lengthSize))
	return safefile.Replace(filepath.Join(c.dir, name), wire.Seal(bodies, c.version, func(w *wire.Codec) {
		wire.Slice(w, &memos, (*memo).code)
		wire.Slice(w, &rows, func(t **Transcript, w *wire.Codec) { (*t).code(w, bodies, places[*t]) })
	}))
}

// own returns part of a mapped file for keeps. A process that ends soon never releases the file, and so needs no copy.
func (c *cache) own(mapped []byte) []byte {
	if c.once {
		return mapped
	}
	copied := make([]byte, len(mapped))
	safefile.Guard(func() { copy(copied, mapped) }) // what is missing fails its checksum
	return copied
}
