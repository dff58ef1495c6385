// Package store is the user's one SQLite database: names, notes, lineage, launches and groups.
//
// Read and View never create the file. Update creates and migrates it. A file that is
// damaged, or that a newer skein wrote, is reported and left as it is.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"skein/internal/safefile"
)

// Store is the database at one path. It holds no connection between calls, and is safe for concurrent use.
type Store struct{ Path string }

// In returns the store of a data folder.
func In(dir string) Store { return Store{filepath.Join(dir, "skein.db")} }

// Key names a session by its harness's long name and its whole id.
type Key struct{ Harness, ID string }

// Tx is one transaction.
type Tx struct{ tx *sql.Tx }

// ErrDamaged reports a file that is not a sound skein database.
var ErrDamaged = errors.New("is damaged")

// Update runs change in one durable transaction, after any other writer has finished.
func (s Store) Update(change func(*Tx) error) error {
	if err := s.create(); err != nil {
		return err
	}
	return s.transact("immediate", func(tx *Tx) error {
		if err := tx.checkSound(); err != nil {
			return err
		}
		if err := tx.migrate(); err != nil {
			return err
		}
		return change(tx)
	})
}

// View runs read on one consistent state. If nothing was ever stored, read is not called.
func (s Store) View(read func(*Tx) error) error {
	if _, err := os.Stat(s.Path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	outdated := false
	err := s.transact("deferred", func(tx *Tx) error {
		version, err := tx.version()
		if outdated = 0 < version && version < len(migrations); err != nil || version < len(migrations) {
			return err
		}
		return read(tx)
	})
	if err == nil && outdated {
		return s.Update(read)
	}
	return err
}

// create makes the file before SQLite can, which would let everyone read it.
func (s Store) create() error {
	// Closing any descriptor of a file drops the process's locks on it, so one that exists is never opened here.
	if _, err := os.Stat(s.Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := safefile.Create(s.Path, nil); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// transact uses a rollback journal: unlike a write-ahead log, it lets a reader make no files.
func (s Store) transact(lock string, work func(*Tx) error) error {
	location := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.Path), "/"),
		RawQuery: "mode=rw&_pragma=busy_timeout(30000)&_pragma=secure_delete(1)&_txlock=" + lock,
	}
	db, err := sql.Open("sqlite", location.String())
	if err != nil {
		return s.explain(err)
	}
	defer db.Close()
	tx, err := db.BeginTx(context.Background(), nil)
	if err != nil {
		return s.explain(err)
	}
	if err := work(&Tx{tx}); err != nil {
		_ = tx.Rollback() // closing rolls back too
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

func (s Store) explain(err error) error {
	failure, fromSQLite := errors.AsType[*sqlite.Error](err)
	if fromSQLite && (failure.Code()&0xff == sqlite3.SQLITE_CORRUPT || failure.Code()&0xff == sqlite3.SQLITE_NOTADB) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	switch {
	case errors.Is(err, ErrDamaged):
		return fmt.Errorf("%s %w; restore it from a backup, or move it aside to start afresh", s.Path, err)
	case errors.Is(err, ErrNewer):
		return fmt.Errorf("%s %w; upgrade skein", s.Path, err)
	case fromSQLite:
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return err
}

func (t *Tx) exec(statement string, args ...any) error {
	_, err := t.tx.Exec(statement, args...)
	return err
}

func (t *Tx) insert(statement string, args ...any) (int64, error) {
	result, err := t.tx.Exec(statement, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// query reads every row into a T, through the pointers that fields returns.
func query[T any](t *Tx, fields func(*T) []any, statement string, args ...any) ([]T, error) {
	rows, err := t.tx.Query(statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	var row T
	for into := fields(&row); rows.Next(); all = append(all, row) {
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
	}
	return all, rows.Err()
}

// millis scans a time that is stored as Unix milliseconds, with 0 for none.
type millis struct{ time *time.Time }

func (m millis) Scan(value any) error {
	*m.time = time.Time{}
	if ms, _ := value.(int64); ms != 0 {
		*m.time = time.UnixMilli(ms)
	}
	return nil
}
