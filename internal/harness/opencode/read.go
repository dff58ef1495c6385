package opencode

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// row is a session's own fields.
type row struct {
	id, title, directory, parent, revert string
	created, archived                    int64
}

func (r row) facts() session.Facts {
	facts := session.Facts{
		ID: r.id, CWD: r.directory, Started: time.UnixMilli(r.created).UTC(),
		Helper: r.parent != "", Owner: r.parent, Archived: r.archived != 0, // parent_id never means a fork
	}
	if !decode.Opens(r.title, "New session - ", "Child session - ") {
		facts.Title = strings.ToValidUTF8(r.title, "\uFFFD")
	}
	return facts
}

func (db *database) read(d *decode.Decoder, id string, request harness.Request) error {
	c, err := db.open()
	if err == nil {
		err = c.read(d, id, request)
	}
	if errors.Is(err, sql.ErrNoRows) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return fmt.Errorf("read %s in %s: %w", id, db.path, err)
	}
	return nil
}

func (c *connection) read(d *decode.Decoder, id string, request harness.Request) error {
	if request.From.At > 0 {
		return c.messages(d, id, request)
	}
	r := row{id: id}
	query := "select s.title, s.directory, s.time_created, " + c.column("parent_id", "''") + ", " +
		c.column("revert", "''") + ", " + c.column("time_archived", "0") + " from session s where id = ?"
	err := c.QueryRow(query, id).Scan(&r.title, &r.directory, &r.created, &r.parent, &r.revert, &r.archived)
	if err != nil && c.reportNewerSession(d, id) {
		return nil
	} else if err != nil {
		return err
	}
	d.Facts = r.facts()
	if d.Facts.Parent, err = c.forkParent(r); err != nil {
		return err
	}
	d.Emit()
	if err := c.messages(d, id, request); err != nil {
		return err
	}
	undo(d, decode.Str(d.ParseNested(r.revert), "messageID"))
	return nil
}

// undo hides a message and all after it. They stay stored until the next prompt.
func undo(d *decode.Decoder, message string) {
	if message != "" {
		d.EmitOp(session.Withdraw, message)
	}
}

func (c *connection) messages(d *decode.Decoder, id string, request harness.Request) error {
	first := max(request.From.At, 1)
	// One statement is one snapshot, so a writer cannot part a message from its parts.
	// It follows the index, so that rows come as they are read and a range can end early.
	query := `select m.id, m.time_created, m.data, p.data from message m left join part p on p.message_id = m.id
		where m.session_id = ?1 and (m.time_created, m.id) >=
			(select time_created, id from message where session_id = ?1 order by time_created, id limit 1 offset ?2)
		order by m.time_created, m.id, p.id`
	m := message{at: first - 1}
	err := c.each(query, []any{id, int64(first - 1)}, func(rows *sql.Rows) (bool, error) {
		var messageID string
		var created int64
		var data, part any // scanning into any takes the driver's copy as it is
		if err := rows.Scan(&messageID, &created, &data, &part); err != nil {
			return false, err
		}
		if messageID != m.id {
			if request.Before != 0 && m.at+1 >= request.Before {
				return false, nil
			} else if request.Sift == nil {
				m.emit(d)
			}
			m = message{id: messageID, at: m.at + 1, created: created, data: asText(data), parts: m.parts[:0]}
			if request.Sift != nil {
				d.Seek(m.at)
				d.Sift(m.data)
			}
		}
		if request.Sift != nil {
			d.Sift(asText(part))
		} else if part != nil {
			m.parts = append(m.parts, asText(part))
		}
		return !d.Stopped(), nil
	})
	switch {
	case err != nil, request.Sift != nil:
	case m.at == 0 && request.Before == 0:
		c.reportNewerTurns(d, id)
	case !d.Stopped():
		m.emit(d)
	}
	return err
}

func asText(column any) string {
	if blob, ok := column.([]byte); ok {
		return string(blob)
	}
	text, _ := column.(string)
	return text
}
