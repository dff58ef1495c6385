package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"skein/internal/core"
)

// Save makes an owner-only file of what write writes. It replaces a file only if
// told to, and a failure leaves things as they were.
func Save(c *core.Core, path string, replace bool, write func(io.Writer) error) error {
	target := c.Env.Abs(path)
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		switch info, statErr := os.Lstat(target); {
		case statErr == nil && !info.Mode().IsRegular():
			return fmt.Errorf("%s exists and is not a plain file; name another", path)
		case c.InStore(target):
			return fmt.Errorf("%s belongs to an agent CLI, and skein never changes those files; name another", path)
		case !replace:
			return fmt.Errorf("%s exists; name another file, or replace it with --force", path)
		}
		file, err = os.CreateTemp(filepath.Dir(target), ".skein-*")
	}
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Close()); err == nil && file.Name() != target {
		err = os.Rename(file.Name(), target)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first failure is the one to report
	}
	return err
}
