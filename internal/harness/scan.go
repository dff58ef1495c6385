package harness

import (
	"errors"
	"io/fs"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"

	"skein/internal/dirscan"
	"skein/internal/proc"
)

// Scan collects what Discover finds below one root. Its methods are safe for concurrent use.
type Scan struct {
	Root   string
	System *proc.Table
	// Remember returns what compute returned for the same stamp in an earlier
	// run, and calls it only if there was none.
	Remember func(stamp uint64, compute func() ([]byte, error)) ([]byte, error)
	Names    dirscan.Memory // may be nil

	mu       sync.Mutex
	Batches  [][]Source
	Locks    []LockFile
	Problems []error
	Strays   []string // files that look like transcripts, in a layout that skein does not know
	Folders  []string // in which a new transcript or a sign of life would appear; some may not exist
}

// Beside returns an empty scan of another root, with the same means.
func (s *Scan) Beside(root string) *Scan {
	return &Scan{Root: root, System: s.System, Remember: s.Remember, Names: s.Names}
}

// Add records found sources, and keeps the slice.
func (s *Scan) Add(sources ...Source) {
	if len(sources) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Batches = append(s.Batches, sources)
}

// LockFile is a file on which the process that has a session open holds an flock.
type LockFile struct {
	File dirscan.File
	ID   string
}

// AddLock records a session's lock file.
func (s *Scan) AddLock(file dirscan.File, id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Locks = append(s.Locks, LockFile{file, id}); len(s.Locks) == 1 {
		go s.System.Lock(file) // the kernel can take milliseconds to list locks, so ask while the walk goes on
	}
}

// Fail records that part of the store could not be read. What is simply absent is no failure.
func (s *Scan) Fail(err error) {
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Problems = append(s.Problems, err)
}

// List reads a folder of the store, leaving out hidden names.
func (s *Scan) List(dir string) dirscan.Listing { return s.list(nil, dir, isVisible) }

// ListSessions is List for a folder whose names the CLI made up, which lets them be cached.
// A name that comes from a working directory must not be: it may hold a secret, in a shape that no mask knows.
func (s *Scan) ListSessions(dir string) dirscan.Listing { return s.ListSome(dir, isVisible) }

// ListSome is ListSessions for only the names that wanted accepts.
func (s *Scan) ListSome(dir string, wanted func(name string) bool) dirscan.Listing {
	return s.list(s.Names, dir, wanted)
}

func (s *Scan) list(memory dirscan.Memory, dir string, wanted func(string) bool) dirscan.Listing {
	listing, err := dirscan.ListWith(memory, dir, wanted)
	s.Fail(err)
	s.Expect(dir)
	return listing
}

func isVisible(name string) bool { return !strings.HasPrefix(name, ".") }

// Expect records a folder that is worth watching.
func (s *Scan) Expect(dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Folders = append(s.Folders, dir)
}

// FileSource describes a transcript that is one file. Its key survives a move,
// and is the same through every link to it.
func (s *Scan) FileSource(file dirscan.File, id string) Source {
	source := Source{
		Key:   dirscan.Mix(file.Inode, xxhash.Sum64String(file.Name), xxhash.Sum64String(id)),
		Stamp: file.Stamp(), Root: s.Root, Path: file.Path, Size: file.Size, ID: id,
	}
	if dirscan.ModifiedBoundsWrites {
		source.Modified = time.Unix(0, file.Modified)
	}
	return source
}

// AddFiles records each file with the suffix as a source. If set, describe adds what the rest of its name tells.
func (s *Scan) AddFiles(files []dirscan.File, suffix string, describe func(stem string, source *Source)) {
	sources := make([]Source, 0, len(files))
	for _, file := range files {
		if stem, ok := strings.CutSuffix(file.Name, suffix); ok {
			sources = append(sources, s.FileSource(file, ""))
			if describe != nil {
				describe(stem, &sources[len(sources)-1])
			}
		}
	}
	s.Add(sources...)
}
