package keep

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestACopyFollowsItsOriginal(t *testing.T) {
	dir := t.TempDir()
	original, packed, unpacked := filepath.Join(dir, "a"), filepath.Join(dir, "a"+packedSuffix), filepath.Join(dir, "b")
	long := strings.Repeat("a line of a transcript\n", 5000)
	var before []byte
	for _, step := range []struct {
		name, text    string
		cut           int64 // bytes that a crash takes from the copy's end beforehand
		onlyAppending bool
	}{
		{name: "new", text: long},
		{name: "grown", text: long + "more\n", onlyAppending: true},
		{name: "rewritten and longer", text: "other\n" + long + "more\n"},
		{name: "shorter", text: "other\n"},
		{name: "grown after a crash", text: "other\nlast\n", cut: 5},
	} {
		if err := os.WriteFile(original, []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if step.cut > 0 {
			must(0, os.Truncate(packed, int64(len(before))-step.cut))
		}
		must(0, pack(original, packed))
		must(0, unpack(packed, unpacked))
		if got := string(must(os.ReadFile(unpacked))); got != step.text {
			t.Errorf("%s: the copy unpacks to %d bytes, want the original's %d", step.name, len(got), len(step.text))
		}
		if got, want := must(os.Stat(unpacked)).ModTime(), must(os.Stat(original)).ModTime(); !got.Equal(want) {
			t.Errorf("%s: the mtime is %v, want %v", step.name, got, want)
		}
		after := must(os.ReadFile(packed))
		if step.onlyAppending && !bytes.HasPrefix(after, before) || len(after) > 1000 {
			t.Errorf("%s: the copy was written again or not compressed: %d bytes after %d", step.name, len(after), len(before))
		}
		before = after
	}
}

func TestACopyThatWasCutOffKeepsItsEarlierFrames(t *testing.T) {
	dir := t.TempDir()
	original, packed := filepath.Join(dir, "a"), filepath.Join(dir, "a"+packedSuffix)
	for _, text := range []string{"first\n", "first\nsecond\n"} {
		must(0, os.WriteFile(original, []byte(text), 0o600))
		must(0, pack(original, packed))
	}
	must(0, os.Truncate(packed, must(os.Stat(packed)).Size()-trailerSize-8))
	must(0, unpack(packed, original))
	if got := string(must(os.ReadFile(original))); got != "first\n" {
		t.Errorf("the copy unpacks to %q", got)
	}
}
