// Package encode is what the harnesses' writers share: building a file of JSON
// lines from new records and from changed copies of stored ones.
package encode

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/parallel"
	"skein/internal/safefile"
	"skein/internal/session"
)

// Lines is a file in the making. Its first error is reported when it is stored.
type Lines struct {
	pieces [][]byte // one buffer would be copied each time that it grew
	record []byte
	err    error
}

// Write appends bytes as they are. It never fails.
func (l *Lines) Write(data []byte) (int, error) {
	const pieceSize = 256 << 10
	last := len(l.pieces) - 1
	if last < 0 || len(data) > cap(l.pieces[last])-len(l.pieces[last]) {
		last, l.pieces = last+1, append(l.pieces, make([]byte, 0, max(len(data), pieceSize)))
	}
	l.pieces[last] = append(l.pieces[last], data...)
	return len(data), nil
}

// Append moves other's lines to the end.
func (l *Lines) Append(other *Lines) {
	l.pieces, l.err = append(l.pieces, other.pieces...), errors.Join(l.err, other.err)
}

// Add appends a new record.
func (l *Lines) Add(record any) {
	encoder := json.NewEncoder(l)
	encoder.SetEscapeHTML(false)
	l.err = errors.Join(l.err, encoder.Encode(record))
}

// AddEach appends the records that add makes of each message, in order. add may run for several at once.
func (l *Lines) AddEach(messages []session.Said, add func(*Lines, session.Said)) {
	runs := parallel.Split(messages, 100)
	made := make([]Lines, len(runs))
	parallel.Each(runs, func(i int, run []session.Said) {
		for _, said := range run {
			add(&made[i], said)
		}
	})
	for i := range made {
		l.Append(&made[i])
	}
}

// Copy appends a stored record. Read no text from it first: the parser writes
// back only the strings that it never unescaped exactly as they were.
func (l *Lines) Copy(record *decode.Value) {
	l.record = append(record.MarshalTo(l.record[:0]), '\n')
	_, _ = l.Write(l.record)
}

// Create stores the lines as a new file. Like the CLIs, it does not wait for the disk: the parent still holds all of it.
func (l *Lines) Create(path string) error {
	if l.err != nil {
		return l.err
	}
	return safefile.CreateFrom(path, l.pieces)
}

// Lend keeps the lines in a private temporary file while use runs.
func (l *Lines) Lend(pattern string, use func(path string) error) error {
	file, err := os.CreateTemp("", pattern)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // the work is done
	_, err = file.Write(bytes.Join(l.pieces, nil))
	if err = errors.Join(l.err, err, file.Close()); err != nil {
		return err
	}
	return use(file.Name())
}

// Value converts plain data, such as a string or a struct of them, for use in a stored record.
func Value(data any) *decode.Value {
	text, _ := json.Marshal(data) // plain data always has a JSON form
	return fastjson.MustParseBytes(text)
}

// Each passes on the stored records in a range. A record lasts until the next one.
func Each(parts []decode.Part, request harness.Request, visit func(d *decode.Decoder, record *decode.Value)) error {
	_, err := decode.Run(request, nil, func(d *decode.Decoder) error {
		return d.ReadLines(parts, func(d *decode.Decoder, record *decode.Value) bool { visit(d, record); return true })
	})
	return err
}

// EachIn is Each for a source that is one file, up to a position. Zero reads all of it.
func EachIn(source *harness.Source, before session.Locator, visit func(d *decode.Decoder, record *decode.Value)) error {
	return Each([]decode.Part{decode.PartOf(source)}, harness.Request{Before: before}, visit)
}

// Time spells a time as JavaScript does.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Text is a block of content.
type Text struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// Arguments returns a call's input as the JSON object that providers require.
func Arguments(call session.Call) json.RawMessage {
	if strings.HasPrefix(call.Input, "{") && json.Valid([]byte(call.Input)) {
		return json.RawMessage(call.Input)
	}
	return Value(struct {
		Input string `json:"input"`
	}{call.Input}).MarshalTo(nil)
}

// ToolName returns a call's tool under a name that every provider accepts.
func ToolName(call session.Call) string {
	const longest = 64
	name := Spell(call.Tool, '_', "_-")
	if name == "" {
		return "tool"
	}
	return name[:min(len(name), longest)]
}

// Spell replaces all but ASCII letters, digits and the characters in also.
func Spell(text string, other rune, also string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(also, r) {
			return r
		}
		return other
	}, text)
}

// Clone returns a copy of a stored record that outlasts the read.
func Clone(record *decode.Value) *decode.Value {
	clone, _ := fastjson.ParseBytes(record.MarshalTo(nil)) // it was just parsed
	return clone
}
