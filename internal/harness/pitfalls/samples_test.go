package pitfalls

import (
	"archive/tar"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"skein/internal/catalog"
	"skein/internal/core"
)

// sample unpacks a home that real CLIs wrote. Those are not part of the project, so the test may be skipped.
func sample(t *testing.T, name string) *home {
	packed, err := os.Open(filepath.Join(cmp.Or(os.Getenv("SKEIN_SHARED"), "../../../../shared"), "samples", name+".tar.zst"))
	if os.IsNotExist(err) && os.Getenv("SKEIN_SHARED") == "" {
		t.Skip("no samples; SKEIN_SHARED names the folder that holds them")
	}
	h := newHome(t)
	h.Check(err)
	defer packed.Close()
	unpacked, err := zstd.NewReader(packed)
	h.Check(err)
	defer unpacked.Close()
	for archive := tar.NewReader(unpacked); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return h
		}
		h.Check(err)
		if header.Typeflag == tar.TypeReg && filepath.IsLocal(header.Name) {
			data, err := io.ReadAll(archive)
			h.Check(err)
			h.Check(os.MkdirAll(filepath.Dir(h.Path(header.Name)), 0o700))
			h.Check(os.WriteFile(h.Path(header.Name), data, 0o600))
		}
	}
}

func TestRecordedSample(t *testing.T) {
	h := sample(t, "recorded")
	var expected []struct {
		Harness, ID, CWD, Title, Case string
		FirstPrompt                   string `json:"first_prompt"`
		Prompts                       int    `json:"human_prompts"`
		Parent                        string `json:"parent_id"`
		Listed                        bool
		Files                         []string
	}
	data, err := os.ReadFile(h.Path("expected.json"))
	h.Check(err)
	h.Check(json.Unmarshal(data, &expected))
	sessions, listed := h.list(core.Filter{}), 0
	for _, want := range expected {
		name := want.Harness + ", " + want.Case
		i := slices.IndexFunc(sessions, func(s *catalog.Session) bool { return s.ID == want.ID })
		if h.equal(name+": listed", i >= 0, want.Listed); i < 0 {
			continue
		}
		s := sessions[i]
		listed++
		h.equal(name,
			[]any{s.Harness.Info().Name, s.CWD, s.Label(), s.FirstPrompt(), s.Summary().Prompts, s.ParentID, slices.Sorted(slices.Values(s.Files()))},
			[]any{want.Harness, want.CWD, cmp.Or(want.Title, want.FirstPrompt), want.FirstPrompt, want.Prompts, want.Parent, slices.Sorted(slices.Values(want.Files))})
	}
	h.equal("sessions", len(sessions), listed)
	h.wantFaults()
}

func TestPublicSample(t *testing.T) {
	h := sample(t, "public")
	h.wantFaults()
	sessions := h.list(core.Filter{})
	h.equal("sessions", len(sessions), 243)
	for _, s := range sessions {
		if title := s.Label(); strings.HasPrefix(title, "<") || strings.HasPrefix(title, "# ") || strings.HasPrefix(title, "Caveat:") {
			t.Errorf("%s has injected text for a title: %.60q", s.Ref(), title)
		}
	}
}
