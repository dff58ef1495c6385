package opencode

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/wire"
)

// listed is what tells whether a session changed.
type listed struct {
	id       string
	stamp    uint64
	modified time.Time
}

func (l *listed) code(c *wire.Codec) {
	c.String(&l.id)
	c.Hash(&l.stamp)
	c.Time(&l.modified)
}

// discoverDatabase queries the database only when it or its log has changed.
func discoverDatabase(scan *harness.Scan, file dirscan.File) {
	db := newDatabase(file.Path)
	target, _ := filepath.EvalSymlinks(file.Path)
	wal, _ := dirscan.Stat(target + "-wal")
	var sessions []listed
	layout := func(c *wire.Codec) { wire.Slice(c, &sessions, (*listed).code) }
	data, err := scan.Remember(dirscan.Mix(file.Stamp(), wal.Stamp()), func() (data []byte, err error) {
		sessions, err = db.list()
		return wire.Append(nil, layout), err
	})
	if err == nil {
		err = wire.Decode(data, layout)
	}
	if err != nil {
		scan.Fail(fmt.Errorf("read %s: %w", file.Path, err))
		return
	}
	sources := make([]harness.Source, len(sessions))
	for i, s := range sessions {
		sources[i] = harness.Source{
			Key: dirscan.Mix(file.Inode, xxhash.Sum64String(s.id)), Stamp: s.stamp,
			Root: scan.Root, Path: file.Path, ID: s.id, Modified: s.modified, Private: db,
		}
	}
	scan.Add(sources...)
}

// list stamps each session with everything that moves when it is written. No one
// value is enough: time_updated can trail a write, and imports have no sequence.
func (db *database) list() (sessions []listed, err error) {
	c, err := db.open()
	if err != nil {
		return nil, err
	}
	if sessions = c.newerSessions(); len(c.columns) == 0 {
		return sessions, c.checkTables(db.path)
	}
	sequence, hasSequence := "0", 0
	if err := c.QueryRow("select count(*) from sqlite_master where name = 'event_sequence'").Scan(&hasSequence); err != nil {
		return nil, err
	} else if hasSequence > 0 {
		sequence = "coalesce((select seq from event_sequence where aggregate_id = s.id), 0)"
	}
	query := `select s.id, s.time_updated, coalesce((select max(time_created) from message where session_id = s.id), 0),
		concat_ws('|', s.title, s.directory, s.time_updated, ` + c.column("revert", "''") + `, ` + c.column("time_archived", "0") + `, ` + sequence + `,
			(select max(rowid) from part where session_id = s.id),
			(select time_updated from part where rowid = (select max(rowid) from part where session_id = s.id)),
			(select id || time_updated from message where session_id = s.id order by time_created desc, id desc limit 1))
		from session s`
	err = c.each(query, nil, func(rows *sql.Rows) (bool, error) {
		var s listed
		var updated, lastMessage int64
		var state sql.RawBytes
		err := rows.Scan(&s.id, &updated, &lastMessage, &state)
		// The last response may end well after it began, and after time_updated.
		s.stamp, s.modified = xxhash.Sum64(state), time.UnixMilli(max(updated, lastMessage)).Add(time.Hour)
		sessions = append(sessions, s)
		return true, err
	})
	return sessions, err
}
