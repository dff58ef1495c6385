package keep

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"skein/internal/harness"
	"skein/internal/safefile"
	"skein/internal/wire"
)

const seenVersion = "seen 1"

// shelf is what is kept of one store.
type shelf struct {
	harness   harness.Harness
	root, dir string
	// seen has the stamp of each held source by the key of its path. It spares
	// every command a look at the held files.
	seen         map[uint64]uint64
	known, dirty bool // seen was read from its file; differs from it
}

func pathKey(path string) uint64 { return xxhash.Sum64String(path) }

func (s *shelf) held() string    { return filepath.Join(s.dir, "held") }
func (s *shelf) rescued() string { return filepath.Join(s.dir, "rescued") }

// below returns a path relative to a folder that it is in.
func below(dir, path string) (string, bool) {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
	return rest, ok && filepath.IsLocal(rest)
}

type sighting struct{ key, stamp uint64 }

func (s *sighting) code(c *wire.Codec) {
	c.Hash(&s.key)
	c.Hash(&s.stamp)
}

func (s *shelf) loadSeen() {
	var sightings []sighting
	data, _ := os.ReadFile(filepath.Join(s.dir, "seen"))
	s.known = wire.Open(data, seenVersion, func(c *wire.Codec) { wire.Slice(c, &sightings, (*sighting).code) }) == nil
	s.seen, s.dirty = make(map[uint64]uint64, len(sightings)), false
	if s.known {
		for _, seen := range sightings {
			s.seen[seen.key] = seen.stamp
		}
	}
}

func (s *shelf) saveSeen() error {
	if !s.dirty {
		return nil
	}
	sightings := make([]sighting, 0, len(s.seen))
	for _, key := range slices.Sorted(maps.Keys(s.seen)) {
		sightings = append(sightings, sighting{key, s.seen[key]})
	}
	s.dirty = false
	data := wire.Seal(nil, seenVersion, func(c *wire.Codec) { wire.Slice(c, &sightings, (*sighting).code) })
	return safefile.Replace(filepath.Join(s.dir, "seen"), data)
}

// eachFile calls visit with every file of a tree, and its path relative to the tree.
func eachFile(tree string, visit func(path, relative string) error) (err error) {
	walkErr := filepath.WalkDir(tree, func(path string, entry fs.DirEntry, problem error) error {
		if relative, ok := below(tree, path); problem == nil && ok && !entry.IsDir() && !safefile.IsTemporary(entry.Name()) {
			problem = visit(path, relative)
		}
		if err == nil && !errors.Is(problem, fs.ErrNotExist) {
			err = problem // one file's fault does not cost the others
		}
		return nil
	})
	return errors.Join(err, walkErr)
}

// remove deletes a file if it is there, and the folders up to tree that it leaves empty.
func remove(tree, path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	prune(tree, path)
	return nil
}

func prune(tree, path string) {
	for dir := filepath.Dir(path); len(dir) > len(tree) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
}
