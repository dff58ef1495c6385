package opencode

import (
	"database/sql"

	"skein/internal/harness/decode"
)

// A later generation keeps sessions in session_v2 and their turns in session_message.
// skein reads neither, but a session there must not pass for absent or empty.

// newerSessions lists the sessions that only session_v2 has.
func (c *connection) newerSessions() (sessions []listed) {
	query := "select id from session_v2"
	if len(c.columns) > 0 {
		query += " where id not in (select id from session)"
	}
	_ = c.each(query, nil, func(rows *sql.Rows) (bool, error) { // most databases have no such table
		var s listed
		err := rows.Scan(&s.id)
		sessions = append(sessions, s)
		return true, err
	})
	return sessions
}

// reportNewer says so if a query finds the session in a table of that generation.
func (c *connection) reportNewer(d *decode.Decoder, id string, table, column string) bool {
	var found int
	if c.QueryRow("select 1 from "+table+" where "+column+" = ? limit 1", id).Scan(&found) != nil {
		return false
	}
	d.Facts.Unknown = "OpenCode's table " + table
	d.Emit()
	return true
}
