package pitfalls

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/harness/harnesstest"
	"skein/internal/transcript"
	"skein/internal/wire"
)

// FuzzDecoders puts any bytes where a harness keeps a transcript.
func FuzzDecoders(f *testing.F) {
	type place struct {
		harness harness.Harness
		name    string
	}
	var places []place
	for _, h := range all.Harnesses() {
		for _, fixture := range harnesstest.Fixtures(f, filepath.Join("..", h.Info().Program)) {
			archive, err := txtar.ParseFile(fixture)
			if err != nil {
				f.Fatal(err)
			}
			for _, file := range archive.Files {
				if strings.Contains(file.Name, ".json") && !strings.HasSuffix(file.Name, "settings.json") {
					f.Add(uint8(len(places)), file.Data)
					places = append(places, place{h, file.Name})
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, index uint8, data []byte) {
		h, at := newHome(t), places[int(index)%len(places)]
		if strings.Contains(at.name, "/storage/") { // a message is found only through its session
			h.fixture("opencode", "older")
		}
		h.Write(at.name, string(data))
		c := h.Catalog(at.harness)
		for _, s := range c.Sessions() {
			tr, err := transcript.Open(t.Context(), c, s.Transcript)
			h.Check(err)
			_, err = tr.Load(transcript.Nodes(tr.Active), harness.Full)
			h.Check(err)
			if text := s.Label() + h.searchable(s); !utf8.ValidString(text) && utf8.ValidString(s.ID) {
				t.Errorf("invalid UTF-8 in %q", text)
			}
		}
	})
}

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
