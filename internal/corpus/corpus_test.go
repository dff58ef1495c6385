package corpus

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"skein/internal/redact"
)

// contents returns every file of a store, decompressed and joined, with the folder's own name left out.
func contents(t *testing.T, dir string) (all string, compressed int) {
	t.Helper()
	z, err := zstd.NewReader(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer z.Close()
	var b strings.Builder
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == truthFile {
			return err
		}
		data, err := os.ReadFile(path)
		if err == nil && filepath.Ext(path) == ".zst" {
			compressed++
			data, err = z.DecodeAll(data, nil)
		}
		b.Write(bytes.ReplaceAll(data, []byte(strings.Trim(encode(dir), `"`)), nil))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return b.String(), compressed
}

func generate(t *testing.T, o Options) (string, *Truth) {
	t.Helper()
	dir := t.TempDir()
	truth, err := Generate(dir, o)
	if err != nil {
		t.Fatal(err)
	}
	return dir, truth
}

func TestSmallCorpusHasEverything(t *testing.T) {
	dir, truth := generate(t, Options{Sessions: 50, Steps: 2})
	if saved, err := ReadTruth(dir); err != nil || !reflect.DeepEqual(saved, truth) {
		t.Errorf("truth.json differs from the returned truth (%v)", err)
	}
	harnesses, forks, places := map[string]bool{}, 0, map[string]bool{}
	for _, s := range truth.Sessions {
		harnesses[s.Harness] = true
		if s.Parent != "" {
			forks++
		}
	}
	text, compressed := contents(t, dir)
	for _, n := range truth.Needles {
		places[n.Place] = true
		if !strings.Contains(text, n.Word) {
			t.Errorf("%+v is not in the store", n)
		}
	}
	if len(truth.Sessions) != 50 || len(harnesses) != 7 || forks < 6 || len(places) != 6 || compressed == 0 || len(truth.Secrets) == 0 {
		t.Errorf("%d sessions of %v, %d forks, %d compressed files, %d secrets, words in %v",
			len(truth.Sessions), harnesses, forks, compressed, len(truth.Secrets), places)
	}
	masked := redact.Mask(text)
	for _, s := range truth.Secrets {
		if !strings.Contains(text, s.Word) || strings.Contains(masked, s.Word[len(s.Word)-12:]) {
			t.Errorf("%+v should be in the store, and gone once that is masked", s)
		}
	}
}

func TestSeedDecidesEverything(t *testing.T) {
	store := func(seed uint64) string {
		dir, _ := generate(t, Options{Seed: seed, Sessions: 12, Steps: 2})
		text, _ := contents(t, dir)
		return text
	}
	if first := store(1); first != store(1) || first == store(2) {
		t.Error("equal seeds should give equal stores, and other seeds other stores")
	}
}

func TestRefusesBadOptions(t *testing.T) {
	used, _ := generate(t, Options{Sessions: 1, Steps: 1, Harnesses: []string{"pi"}})
	for want, try := range map[string]struct {
		dir string
		Options
	}{
		"not empty": {used, Options{Sessions: 1}},
		`"vim"`:     {t.TempDir(), Options{Harnesses: []string{"vim"}}},
		"negative":  {t.TempDir(), Options{Steps: -1}},
	} {
		if _, err := Generate(try.dir, try.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one that says %s", err, want)
		}
	}
}
