package keep

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"skein/internal/harness"
)

// Rescue compares a harness's shelves with its stores, which were just walked, and rescues the
// held files that are gone. It returns the sources that only the vault has, a scan for each shelf.
func (v *Vault) Rescue(h harness.Harness, stores []*harness.Scan) (rescued []*harness.Scan) {
	if !v.exists {
		return nil
	}
	if _, keeps := h.(harness.Keeper); !keeps || len(stores) == 0 {
		return nil
	}
	home := filepath.Join(v.Dir, h.Info().Name)
	entries, _ := os.ReadDir(home) // absent until one of its sessions is kept
	for _, entry := range entries {
		s := &shelf{harness: h, dir: filepath.Join(home, entry.Name())}
		root, err := os.ReadFile(filepath.Join(s.dir, "root"))
		s.root = string(root)
		store := &harness.Scan{Root: stores[0].Root} // where the sessions of a store that is gone are put back
		if i := slices.IndexFunc(stores, func(store *harness.Scan) bool { return store.Root == s.root }); i >= 0 {
			store = stores[i]
		} else if err != nil || !isGone(s.root) {
			continue // another account's, whose sessions are not listed either
		}
		s.loadSeen()
		scan := stores[0].Beside(s.rescued())
		if len(store.Problems) == 0 && s.lacks(store) {
			scan.Fail(v.sweep(s, scan.Beside(s.root)))
		}
		h.Discover(scan)
		for _, batch := range scan.Batches {
			for i := range batch {
				batch[i].Root, batch[i].Kept = store.Root, true
			}
		}
		if len(scan.Batches)+len(scan.Problems) > 0 {
			rescued = append(rescued, scan)
		}
		v.mu.Lock()
		v.shelves = append(v.shelves, s)
		v.mu.Unlock()
	}
	return rescued
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// lacks reports whether a held source may be missing from a store.
func (s *shelf) lacks(store *harness.Scan) bool {
	found := 0
	for _, batch := range store.Batches {
		for i := range batch {
			if _, held := s.seen[pathKey(batch[i].Path)]; held {
				found++
			}
		}
	}
	return !s.known || found != len(s.seen)
}

// sweep rescues each held file whose original is gone, and works out anew which sources are held.
// It walks the store again under the lock, since another process may have held a new file meanwhile.
func (v *Vault) sweep(s *shelf, store *harness.Scan) error {
	unlock, err := v.lock(true)
	if err != nil {
		return err
	}
	defer unlock()
	s.loadSeen()
	alive := map[uint64]bool{}
	err = eachFile(s.held(), func(_, relative string) error {
		relative = strings.TrimSuffix(relative, packedSuffix)
		original := filepath.Join(s.root, relative)
		if isGone(original) {
			return s.rescue(relative)
		}
		alive[pathKey(original)] = true
		return nil
	})
	if err != nil {
		return err // seen stays as it is, so the next command tries again
	}
	if s.harness.Discover(store); len(store.Problems) > 0 {
		return nil // the store's own scan reports them
	}
	was := s.seen
	s.seen, s.dirty = make(map[uint64]uint64, len(was)), true
	for _, batch := range store.Batches {
		for i := range batch {
			key := pathKey(batch[i].Path)
			// A source may have gone on in a new file. It stays kept through its earlier ones.
			if alive[key] || slices.ContainsFunc(files(s.harness, &batch[i]), func(file string) bool { return alive[pathKey(file)] }) {
				s.seen[key] = was[key]
			}
		}
	}
	return s.saveSeen()
}

// rescue moves a held file to the rescued tree.
func (s *shelf) rescue(relative string) error {
	from, to := filepath.Join(s.held(), relative), filepath.Join(s.rescued(), relative)
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if isGone(from) {
		from += packedSuffix
		if err := unpack(from, to); err != nil {
			return err
		}
	} else if err := os.Rename(from, to); err != nil {
		return err
	}
	return remove(s.held(), from) // a rename between two links to one file leaves both
}

func files(h harness.Harness, source *harness.Source) []string {
	if keeper, ok := h.(harness.Keeper); ok {
		return keeper.Files(source)
	}
	return nil
}
