package keep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"skein/internal/harness"
	"skein/internal/safefile"
)

// PutBack copies a rescued source into its store, holds the copy, and returns its path. The session
// ran in dir. A link would share the old mtime, and the CLI would delete it again.
func (c *Change) PutBack(h harness.Harness, source *harness.Source, dir string, now time.Time) (path string, err error) {
	s, err := c.shelfFor(h, source.Root)
	if err != nil {
		return "", err
	}
	places := c.places(h, source)
	if len(places) == 0 {
		return "", fmt.Errorf("%s is not among the kept files", source.Path)
	}
	// The transcript itself goes last: once it is there, the session counts as whole.
	for i, p := range slices.Backward(places) {
		data, err := os.ReadFile(filepath.Join(p.rescued(), p.relative))
		if i > 0 && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		path = filepath.Join(source.Root, p.relative)
		if rehomer, ok := h.(harness.Rehomer); ok && err == nil {
			path, data, err = rehomer.Rehome(source.Root, dir, p.relative, data, now)
		}
		if err == nil {
			err = safefile.Create(path, data)
		}
		switch taken := errors.Is(err, fs.ErrExist); {
		case taken && i == 0 && source.Owner == "":
			return "", fmt.Errorf("another file has taken its place; move %s away and try again", path)
		case taken:
		case err != nil:
			return "", err
		default:
			if err := s.hold(path, false); err != nil {
				return "", err
			}
		}
	}
	s.seen[pathKey(path)], s.dirty = 0, true
	return path, nil
}
