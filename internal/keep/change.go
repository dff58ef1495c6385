package keep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/safefile"
)

// Change is a vault while its lock is held.
type Change struct{ *Vault }

// Hold keeps a source's files as they are now and, where they can be linked, as they grow.
func (c *Change) Hold(h harness.Harness, source *harness.Source) error {
	if source.Kept {
		return nil
	}
	s, err := c.shelfFor(h, source.Root)
	if err != nil {
		return err
	}
	for _, file := range files(h, source) {
		if err := s.hold(file, file == source.Path); err != nil {
			return fmt.Errorf("keep %s: %w", file, err)
		}
	}
	if rehomer, ok := h.(harness.Rehomer); ok {
		for path, contents := range rehomer.Landmarks(source) {
			if relative, ok := below(s.root, path); ok && isGone(filepath.Join(s.rescued(), relative)) {
				if err := safefile.ReplaceDurably(filepath.Join(s.rescued(), relative), []byte(contents)); err != nil {
					return err
				}
			}
		}
	}
	s.seen[pathKey(source.Path)], s.dirty = source.Stamp, true
	return nil
}

func (s *shelf) hold(file string, isTranscript bool) error {
	relative, inStore := below(s.root, file)
	original, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) || !inStore {
		return nil
	} else if err != nil {
		return err
	}
	link := filepath.Join(s.held(), relative)
	linked, err := os.Stat(link)
	if err == nil && os.SameFile(original, linked) {
		return nil
	}
	heldSize := readTrailer(link + packedSuffix).Size
	if err == nil {
		heldSize = linked.Size()
	}
	if isTranscript && heldSize > original.Size() { // replaced by less, so this may be the only record of the rest
		if err := s.rescue(relative); err != nil {
			return err
		}
	}
	if safefile.Link(file, link) == nil {
		return remove(s.held(), link+packedSuffix)
	}
	if err := pack(file, link+packedSuffix); err != nil {
		return err
	}
	return remove(s.held(), link)
}

// place is where the vault has a file: relative, in the trees of a shelf.
type place struct {
	*shelf
	relative string
}

func (v *Vault) places(h harness.Harness, source *harness.Source) (places []place) {
	for _, file := range files(h, source) {
		for _, s := range v.shelves {
			tree := s.root
			if source.Kept {
				tree = s.rescued()
			}
			if relative, ok := below(tree, file); ok && s.harness == h && (source.Kept || s.root == source.Root) {
				places = append(places, place{s, relative})
			}
		}
	}
	return places
}

// Release deletes what the vault has of a source. The store's own files stay.
func (c *Change) Release(h harness.Harness, source *harness.Source) (err error) {
	for _, p := range c.places(h, source) {
		err = errors.Join(err, remove(p.rescued(), filepath.Join(p.rescued(), p.relative)))
		if held := filepath.Join(p.held(), p.relative); !source.Kept {
			err = errors.Join(err, remove(p.held(), held), remove(p.held(), held+packedSuffix))
			delete(p.seen, pathKey(source.Path))
			p.dirty = true
		}
	}
	return err
}

// Clear deletes everything on the shelves of the stores that were walked.
func (c *Change) Clear() (err error) {
	for _, s := range c.shelves {
		err = errors.Join(err, os.RemoveAll(s.dir))
	}
	c.shelves = nil
	return err
}

// Use is the room that a kept source takes.
type Use struct {
	Bytes  int64 // of its files in the vault
	Own    int64 // the part of that which is not shared with the store
	Copied bool  // a file could not be linked, so it is only as new as skein's last run
}

// Measure adds up what the vault has of some sources, counting each file once.
func (v *Vault) Measure(h harness.Harness, sources []*harness.Source) (use Use) {
	counted := map[string]bool{}
	size := func(path string) int64 {
		info, err := os.Stat(path)
		if err != nil || counted[path] {
			return 0
		}
		counted[path], use.Bytes = true, use.Bytes+info.Size()
		return info.Size()
	}
	for _, source := range sources {
		for _, p := range v.places(h, source) {
			if source.Kept {
				use.Own += size(filepath.Join(p.rescued(), p.relative))
				continue
			}
			held := filepath.Join(p.held(), p.relative)
			size(held)
			copied := size(held + packedSuffix)
			use.Own, use.Copied = use.Own+copied, use.Copied || copied > 0
		}
	}
	return use
}
