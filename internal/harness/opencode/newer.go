package opencode

import (
	"database/sql"
	"errors"
	"path/filepath"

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

// reportNewerSession says so if session_v2 has the session.
func (c *connection) reportNewerSession(d *decode.Decoder, id string) bool {
	return c.reportRow(d, "session_v2", "id = ?", id)
}

// reportNewerTurns says so if session_message has any of the session's. It also logs changes of agent and model.
func (c *connection) reportNewerTurns(d *decode.Decoder, id string) {
	c.reportRow(d, "session_message", "session_id = ? and type not like '%-switched'", id)
}

func (c *connection) reportRow(d *decode.Decoder, table, condition, id string) bool {
	var found int
	if c.QueryRow("select 1 from "+table+" where "+condition+" limit 1", id).Scan(&found) != nil {
		return false
	}
	d.Facts.Unknown = "OpenCode's table " + table
	d.Emit()
	return true
}

// checkTables fails for OpenCode's own database if it has tables, and none that skein knows to hold
// sessions. Plugins keep databases of theirs beside it, under like names.
func (c *connection) checkTables(path string) error {
	var unknown bool
	err := c.QueryRow("select count(*) > 1 and not sum(name in ('session', 'session_v2')) from sqlite_master where type = 'table'").Scan(&unknown)
	if err == nil && unknown && filepath.Base(path) == defaultDatabase {
		return errors.New("its tables are in a layout that skein does not know")
	}
	return err
}
