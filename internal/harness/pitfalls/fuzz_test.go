package pitfalls

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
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

// FuzzDamage overwrites or cuts any file of the cache anywhere. A listing, a search and a count must stay as they were.
func FuzzDamage(f *testing.F) {
	h := newHome(f)
	h.fixture("opencode", "database")
	h.fixture("codex", "paginated")
	h.Write(file, user(0, "the red fox")+reply(1, strings.Repeat("x", 5<<20))+user(2, "the red fox again"))
	answers := func(h *home) string {
		c, err := core.Open(core.Options{Env: h.Env()})
		h.Check(err)
		defer c.Close()
		listing, listErr := c.List(h.Context(), core.Filter{}, 0)
		found, searchErr := c.Search(h.Context(), core.SearchOptions{Query: `"red fox again"`})
		counted, statsErr := c.Stats(h.Context(), core.Filter{})
		h.Check(errors.Join(listErr, searchErr, statsErr))
		all := []any{found.Total, counted.Report}
		for _, s := range listing.Sessions {
			fold, err := c.Catalog.Fold(h.Context(), s.Transcript)
			h.Check(err)
			all = append(all, c.View.JSON(s), s.Files(), len(fold.Tree.Nodes))
		}
		text, err := json.Marshal(all)
		h.Check(err)
		return string(text)
	}
	want, intact := answers(h), h.Snapshot(".cache")
	names := slices.Sorted(maps.Keys(intact))
	for i := range names {
		f.Add(uint8(i), uint32(40*i), []byte{0xff, 0}, false)
		f.Add(uint8(i), uint32(7*i), []byte{}, true)
	}
	f.Fuzz(func(t *testing.T, victim uint8, at uint32, junk []byte, cut bool) {
		h := &home{Home: harnesstest.Home{TB: t, Dir: h.Dir}}
		h.Check(os.RemoveAll(h.Path(".cache")))
		for i, name := range names {
			_, data, _ := strings.Cut(intact[name], "\n")
			if from := int(at % uint32(len(data)+1)); i == int(victim)%len(names) && cut {
				data = data[:from] + string(junk)
			} else if i == int(victim)%len(names) {
				data = data[:from] + string(junk) + data[min(from+len(junk), len(data)):]
			}
			h.Write(name, data)
		}
		h.equal("the answers", answers(h), want)
	})
}
