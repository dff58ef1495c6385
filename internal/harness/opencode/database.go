package opencode

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"

	"skein/internal/dirscan"
)

// database is OpenCode's store, opened when first queried.
type database struct {
	path string
	open func() (*connection, error)
}

type connection struct {
	*sql.DB
	columns  map[string]bool // of the session table; they arrive by migration
	families func() (map[int64][]row, error)
}

func newDatabase(path string) *database {
	return &database{path: path, open: sync.OnceValues(func() (*connection, error) {
		pool := sql.OpenDB(readOnly(path))
		pool.SetConnMaxIdleTime(time.Second) // a lingering reader would keep OpenCode from tidying its log
		pool.SetMaxIdleConns(runtime.GOMAXPROCS(0))
		c := &connection{DB: pool, columns: map[string]bool{}}
		c.families = sync.OnceValues(c.readFamilies)
		runtime.AddCleanup(c, func(pool *sql.DB) { pool.Close() }, pool)
		err := c.each("select name from pragma_table_info('session')", nil, func(rows *sql.Rows) (bool, error) {
			var name string
			err := rows.Scan(&name)
			c.columns[name] = true
			return true, err
		})
		return c, err
	})}
}

// column names a column of the session table, or a constant if this version lacks it.
func (c *connection) column(name, fallback string) string {
	if c.columns[name] {
		return fmt.Sprintf("coalesce(s.%s, %s)", name, fallback)
	}
	return fallback
}

// each runs a query and calls row until it returns false.
func (c *connection) each(query string, args []any, row func(*sql.Rows) (bool, error)) error {
	rows, err := c.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if more, err := row(rows); err != nil || !more {
			return err
		}
	}
	return rows.Err()
}

// readOnly connects to the database at a path so that no file is changed or made.
type readOnly string

func (readOnly) Driver() driver.Driver { return &sqlite.Driver{} }

func (r readOnly) Connect(context.Context) (driver.Conn, error) {
	path := string(r)
	if resolved, err := filepath.EvalSymlinks(path); err == nil { // the log lies beside the real file
		path = resolved
	}
	wal, hasWAL := dirscan.Stat(path + "-wal")
	_, hasIndex := dirscan.Stat(path + "-shm")
	const smallCache = "&_pragma=cache_size(-256)"
	mode := "readonly_shm=1&_pragma=busy_timeout(2000)" + smallCache
	switch {
	case hasWAL && hasIndex:
	case wal.Size == 0: // no writer and no log; a plain open would create both side files
		mode = "immutable=1" + smallCache
	default: // a log without its index, as in a copy: build the index in memory
		// No other pragma may come first: it would read the database, which needs that index.
		mode = "vfs=" + lockFreeVFS() + "&_pragma=locking_mode(exclusive)"
	}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&" + mode}
	return r.Driver().Open(location.String())
}

func lockFreeVFS() string {
	if runtime.GOOS == "windows" {
		return "win32-none"
	}
	return "unix-none"
}
