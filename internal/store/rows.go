package store

import (
	"database/sql/driver"
	"slices"
	"strings"
)

// column pairs a column's name with the field that holds it.
type column struct {
	name  string
	field any
}

// row is a struct that is read and written whole.
type row[T any] interface {
	*T
	columns() []column
}

func split(columns []column) (names string, fields []any) {
	var list []string
	for _, c := range columns {
		list, fields = append(list, c.name), append(fields, c.field)
	}
	return strings.Join(list, ", "), fields
}

// load reads rows; from is the rest of the statement, from the table's name on.
func load[T any, R row[T]](t *Tx, from string, args ...any) ([]T, error) {
	names, _ := split(R(new(T)).columns())
	return query(t, func(into *T) []any {
		_, fields := split(R(into).columns())
		return fields
	}, "select "+names+" from "+from, args...)
}

func first[T any](found []T, err error) (*T, error) {
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// save writes a row whole. If its first column is an id of zero, the row is new and gets one.
func (t *Tx) save(table string, columns []column) (err error) {
	id, numbered := columns[0].field.(*int64)
	if numbered = numbered && *id == 0; numbered {
		columns = columns[1:]
	}
	names, fields := split(columns)
	marks := strings.Join(slices.Repeat([]string{"?"}, len(fields)), ", ")
	added, err := t.insert("insert or replace into "+table+" ("+names+") values ("+marks+")", fields...)
	if numbered {
		*id = added
	}
	return err
}

// Value implements driver.Valuer.
func (m millis) Value() (driver.Value, error) {
	if m.time.IsZero() {
		return int64(0), nil
	}
	return m.time.UnixMilli(), nil
}

// words is a column for arguments, each ended by the NUL that none can hold.
type words struct{ list *[]string }

// Value implements driver.Valuer.
func (w words) Value() (driver.Value, error) {
	var data []byte
	for _, word := range *w.list {
		data = append(append(data, word...), 0)
	}
	return data, nil
}

// Scan implements sql.Scanner.
func (w words) Scan(value any) error {
	*w.list = nil
	if data, _ := value.([]byte); len(data) > 0 {
		*w.list = strings.Split(string(data[:len(data)-1]), "\x00")
	}
	return nil
}
