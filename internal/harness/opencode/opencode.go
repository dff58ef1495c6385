// Package opencode adapts OpenCode, checked against 1.19.5.
//
// All sessions are in one SQLite database, $XDG_DATA_HOME/opencode/opencode.db,
// as rows of session, message and part whose data column is JSON. Rows change in
// place, so a changed session is read again whole. The database also holds
// credentials; no other table is ever read. Older releases kept the same JSON
// in files below storage/, which OpenCode no longer opens.
//
//	message: {"role":"user","time":{"created":1798908136201},"agent":"build"}
//	part:    {"type":"text","text":"hi"}
package opencode

import (
	"path/filepath"
	"strings"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/osenv"
	"skein/internal/session"
)

const (
	databaseVariable = "OPENCODE_DB"
	defaultDatabase  = "opencode.db"
)

// Harness is OpenCode.
type Harness struct{}

// Info implements harness.Harness.
func (Harness) Info() harness.Info {
	return harness.Info{Name: "opencode", Program: "opencode", Title: "OpenCode", Decoder: 3}
}

func dataDir(env osenv.Env) string {
	return filepath.Join(env.Path("XDG_DATA_HOME", "~/.local/share"), "opencode")
}

// Roots implements harness.Harness. A root is the data folder or one database.
func (Harness) Roots(env osenv.Env) []string {
	switch database := env.Get(databaseVariable); {
	case database == "":
		return []string{dataDir(env)}
	case database == ":memory:":
		return nil
	case filepath.IsAbs(database):
		return []string{database}
	default:
		return []string{filepath.Join(dataDir(env), database)}
	}
}

// Discover implements harness.Harness.
func (Harness) Discover(scan *harness.Scan) {
	if file, ok := dirscan.Stat(scan.Root); ok {
		scan.Expect(filepath.Dir(scan.Root))
		discoverDatabase(scan, file)
		return
	}
	scan.Expect(scan.Root)
	// Builds from other channels use opencode-<channel>.db.
	listing, err := dirscan.List(scan.Root, func(name string) bool {
		return strings.HasPrefix(name, "opencode") && strings.HasSuffix(name, ".db")
	})
	scan.Fail(err)
	for _, file := range listing.Files {
		discoverDatabase(scan, file)
	}
	discoverStorage(scan)
}

// Read implements harness.Harness. A position is a message's number, from one.
func (Harness) Read(source *harness.Source, request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	return decode.Run(request, yield, func(d *decode.Decoder) error {
		if db, ok := source.Private.(*database); ok {
			return db.read(d, source.ID, request)
		}
		return readStorage(d, source)
	})
}
