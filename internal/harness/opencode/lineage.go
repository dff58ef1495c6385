package opencode

import (
	"database/sql"
	"fmt"
	"strings"
)

// forkParent infers what OpenCode does not record. A fork's copied messages keep
// their times, so they are older than the fork itself, and its parent is the
// earlier session that has them all. Among several, the title decides.
func (c *connection) forkParent(r row) (string, error) {
	var first, last sql.NullInt64
	err := c.QueryRow("select min(time_created), max(time_created) from message where session_id = ? and time_created < ?", r.id, r.created).Scan(&first, &last)
	if err != nil || !first.Valid || r.parent != "" {
		return "", err
	}
	families, err := c.families()
	var candidates, named []string
	for _, other := range families[first.Int64] {
		hasAll := false
		if err == nil && other.created < r.created {
			err = c.QueryRow("select count(*) > 0 from message where session_id = ? and time_created = ?", other.id, last.Int64).Scan(&hasAll)
		}
		if !hasAll {
			continue
		}
		if candidates = append(candidates, other.id); forkTitle(other.title) == r.title {
			named = append(named, other.id)
		}
	}
	switch {
	case len(named) == 1:
		return named[0], err
	case len(candidates) == 1:
		return candidates[0], err
	}
	return "", err
}

// readFamilies groups the sessions by the time of their first message.
func (c *connection) readFamilies() (map[int64][]row, error) {
	families := map[int64][]row{}
	query := `select s.id, s.title, s.time_created, coalesce((select min(time_created) from message where session_id = s.id), 0)
		from session s where ` + c.column("parent_id", "''") + ` = ''`
	return families, c.each(query, nil, func(rows *sql.Rows) (bool, error) {
		var r row
		var first int64
		err := rows.Scan(&r.id, &r.title, &r.created, &first)
		families[first] = append(families[first], r)
		return true, err
	})
}

// forkTitle is the title that OpenCode gives a fork of a session with this one.
func forkTitle(title string) string {
	if at := strings.LastIndex(title, " (fork #"); at >= 0 {
		var number int
		if _, err := fmt.Sscanf(title[at:], " (fork #%d)", &number); err == nil {
			return fmt.Sprintf("%s (fork #%d)", title[:at], number+1)
		}
	}
	return title + " (fork #1)"
}
