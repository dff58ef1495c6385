package harnesstest

import (
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"
	_ "modernc.org/sqlite" // the driver for fixtures that are databases

	"skein/internal/osenv"
)

// Home is a scratch home folder.
type Home struct {
	testing.TB
	Dir string
}

// NewHome returns an empty home that ends with the test.
func NewHome(t testing.TB) Home {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	home := Home{t, dir}
	home.Check(err)
	return home
}

// Check ends the test on an error.
func (h Home) Check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// Env returns an environment that knows only this home and the NAME=value pairs given.
func (h Home) Env(vars ...string) osenv.Env {
	return osenv.Env{Vars: append([]string{"HOME=" + h.Dir, "USERPROFILE=" + h.Dir}, vars...), Dir: h.Dir}
}

// Path returns the whole path of a name in the home.
func (h Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Write puts text in a file and returns its path. A .zst file is compressed, and
// for a .db file the text is the SQL that makes it.
func (h Home) Write(name, text string) string {
	h.Helper()
	path, data := h.Path(name), []byte(text)
	h.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	switch filepath.Ext(name) {
	case ".db":
		h.Check(h.Database(name, text).Close())
		return path
	case ".zst":
		data = zstd.EncodeTo(nil, data)
	}
	h.Check(os.WriteFile(path, data, 0o600))
	return path
}

// Append adds text to the end of a file.
func (h Home) Append(name, text string) {
	h.Helper()
	file, err := os.OpenFile(h.Path(name), os.O_APPEND|os.O_WRONLY, 0)
	h.Check(err)
	_, err = file.WriteString(text)
	h.Check(err)
	h.Check(file.Close())
}

// Database runs statements in a database in WAL mode, and leaves it open as a running CLI would.
func (h Home) Database(name, statements string) *sql.DB {
	h.Helper()
	h.Check(os.MkdirAll(filepath.Dir(h.Path(name)), 0o700))
	db, err := sql.Open("sqlite", h.Path(name))
	h.Check(err)
	h.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	_, err = db.Exec("pragma synchronous=off; pragma journal_mode=wal;" + statements)
	h.Check(err)
	return db
}

// Unpack writes the files of a txtar fixture, and returns it.
func (h Home) Unpack(fixture string) *txtar.Archive {
	h.Helper()
	archive, err := txtar.ParseFile(fixture)
	h.Check(err)
	for _, file := range archive.Files {
		if file.Name != wantFile {
			h.Write(file.Name, string(file.Data))
		}
	}
	return archive
}

// Snapshot returns the contents and modification time of every file below a name in the home.
func (h Home) Snapshot(name string) map[string]string {
	h.Helper()
	files := map[string]string{}
	h.Check(filepath.WalkDir(h.Path(name), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		data, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, h.Dir)] = info.ModTime().String() + "\n" + string(data)
		return err
	}))
	return files
}
