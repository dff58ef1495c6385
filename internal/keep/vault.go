// Package keep holds on to transcripts that their CLI may delete. It is the user's
// data, in this layout (version 1) below the data folder:
//
//	kept/choices.json          the version, whether all is kept, and the exceptions
//	kept/HARNESS/STORE/root    the path of the store that this shelf stands for
//	kept/HARNESS/STORE/held/   a hard link to each kept file, or else a copy named *.kept.zst
//	kept/HARNESS/STORE/rescued/  the files that have left the store, as a store of their own
//	kept/HARNESS/STORE/seen    what each held source was when last looked at; can be rebuilt
//
// Both trees use the store's own relative paths. A file moves from held to rescued
// when its original goes, so a listing walks no kept file that it has walked already.
package keep

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/gofrs/flock"

	"skein/internal/harness"
	"skein/internal/safefile"
)

const version = 1

// Choices are what the person asked for, beyond the sessions that are held.
type Choices struct {
	Version int      `json:"version"`
	All     bool     `json:"all"`
	Dropped []string `json:"dropped,omitempty"` // REFs that All does not cover
}

// Vault is one look at what is kept. Once Rescue has seen each harness, it does not change.
type Vault struct {
	Choices
	Dir string

	exists  bool
	mu      sync.Mutex
	shelves []*shelf
}

// Open reads the choices. A vault that does not exist yet is empty, and costs nothing more.
func Open(dataDir string) (*Vault, error) {
	v := &Vault{Dir: filepath.Join(dataDir, "kept")}
	return v, v.load()
}

func (v *Vault) choicesPath() string { return filepath.Join(v.Dir, "choices.json") }

func (v *Vault) load() error {
	data, err := os.ReadFile(v.choicesPath())
	if errors.Is(err, fs.ErrNotExist) {
		_, err := os.Stat(v.Dir)
		v.Choices, v.exists = Choices{Version: version}, err == nil
		return nil
	}
	var choices Choices
	if err == nil {
		err = json.Unmarshal(data, &choices)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s cannot be read (%w); removing it loses no kept session, but ends keep --all", v.choicesPath(), err)
	case choices.Version > version:
		return fmt.Errorf("%s was written by a newer skein (version %d; this one knows %d)", v.Dir, choices.Version, version)
	}
	v.Choices, v.exists = choices, true
	return nil
}

// Exists reports whether anything was ever kept.
func (v *Vault) Exists() bool { return v.exists }

// ErrBusy reports that another process is changing the vault.
var ErrBusy = errors.New("another skein is busy with the kept sessions")

// lock keeps other processes out until unlock is called.
func (v *Vault) lock(wait bool) (unlock func(), err error) {
	if err := os.MkdirAll(v.Dir, 0o700); err != nil {
		return nil, err
	}
	lock, locked := flock.New(filepath.Join(v.Dir, "lock"), flock.SetPermissions(0o600)), true
	if wait {
		err = lock.Lock()
	} else {
		locked, err = lock.TryLock()
	}
	if err == nil && !locked {
		err = ErrBusy
	}
	return func() { _ = lock.Close() }, err
}

// Change runs change under the lock, on the vault as it is by then, and returns that later look.
// Unless it is to wait for another process, it may fail with ErrBusy.
func (v *Vault) Change(wait bool, change func(*Change) error) (*Vault, error) {
	unlock, err := v.lock(wait)
	if err != nil {
		return v, err
	}
	defer unlock()
	next := &Vault{Dir: v.Dir}
	if err := next.load(); err != nil {
		return v, err
	}
	for _, s := range v.shelves {
		fresh := &shelf{harness: s.harness, root: s.root, dir: s.dir}
		fresh.loadSeen()
		next.shelves = append(next.shelves, fresh)
	}
	before, _ := json.Marshal(next.Choices) // plain values always encode
	err = change(&Change{next})
	if after, _ := json.Marshal(next.Choices); isGone(v.choicesPath()) || !slices.Equal(before, after) {
		err = errors.Join(err, safefile.ReplaceDurably(v.choicesPath(), append(after, '\n')))
	}
	for _, s := range next.shelves {
		err = errors.Join(err, s.saveSeen())
	}
	return next, err
}

func (v *Vault) find(h harness.Harness, root string) *shelf {
	for _, s := range v.shelves {
		if s.root == root && s.harness == h {
			return s
		}
	}
	return nil
}

// shelfFor returns the shelf of a store, and makes it if there is none.
func (v *Vault) shelfFor(h harness.Harness, root string) (*shelf, error) {
	s := v.find(h, root)
	if s == nil {
		s = &shelf{harness: h, root: root, dir: filepath.Join(v.Dir, h.Info().Name, strconv.FormatUint(pathKey(root), 36))}
		s.loadSeen()
		v.shelves = append(v.shelves, s)
	}
	if label := filepath.Join(s.dir, "root"); isGone(label) {
		return s, safefile.ReplaceDurably(label, []byte(root))
	}
	return s, nil
}

// Covers reports whether All takes in the session with this REF.
func (c Choices) Covers(ref string) bool {
	return c.All && !slices.Contains(c.Dropped, ref)
}

// Holds reports whether a source is kept, and whether what is kept has its latest contents.
func (v *Vault) Holds(h harness.Harness, source *harness.Source) (held, current bool) {
	if source.Kept {
		return true, true
	}
	s := v.find(h, source.Root)
	if s == nil {
		return false, false
	}
	stamp, held := s.seen[pathKey(source.Path)]
	return held, held && stamp == source.Stamp
}
