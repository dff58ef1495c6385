package pitfalls

import (
	"encoding/binary"
	"os"
	"slices"
	"testing"

	"skein/internal/core"
	"skein/internal/harness/harnesstest"
	"skein/internal/wire"
)

// FuzzCache loads any bytes as the catalogue, under a checksum that matches them.
func FuzzCache(f *testing.F) {
	const name = ".cache/skein/catalog"
	h := newHome(f)
	h.fixture("claude", "current")
	h.fixture("pi", "tree")
	h.list(core.Filter{})
	seed, err := os.ReadFile(h.Path(name))
	h.Check(err)
	rowsAt := 8 + binary.LittleEndian.Uint64(seed)
	bulk, rows := seed[:rowsAt], seed[rowsAt:len(seed)-4]
	f.Add(bulk, rows)
	f.Add(bulk, rows[:len(rows)/2])
	f.Fuzz(func(t *testing.T, bulk, rows []byte) {
		h := &home{Home: harnesstest.Home{TB: t, Dir: h.Dir}}
		h.Write(name, string(binary.LittleEndian.AppendUint32(slices.Concat(bulk, rows), wire.Checksum(rows))))
		for _, s := range h.list(core.Filter{}) {
			s.Files()
			core.View{}.JSON(s)
			if s.Source == nil {
				t.Errorf("%s is listed, and is in no store", s.ID)
			}
		}
	})
}
