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
	f.Add(seed[:len(seed)-4])
	f.Add(seed[:len(seed)/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		h := &home{Home: harnesstest.Home{TB: t, Dir: h.Dir}}
		h.Write(name, string(binary.LittleEndian.AppendUint32(slices.Clone(data), wire.Checksum(data))))
		for _, s := range h.list(core.Filter{}) {
			s.Files()
			if s.Source == nil {
				t.Errorf("%s is listed, and is in no store", s.ID)
			}
		}
	})
}
