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
	"skein/internal/safefile"
	"skein/internal/session"
)

// Lines is a file in the making. Its first error is reported when it is stored.
type Lines struct {
	bytes.Buffer
	err error
}

// Add appends a new record.
func (l *Lines) Add(record any) {
	encoder := json.NewEncoder(l)
	encoder.SetEscapeHTML(false)
	l.err = errors.Join(l.err, encoder.Encode(record))
}

// Copy appends a stored record. Read no text from it first: the parser writes
// back only the strings that it never unescaped exactly as they were.
func (l *Lines) Copy(record *decode.Value) {
	l.Write(append(record.MarshalTo(l.AvailableBuffer()), '\n'))
}

// Create stores the lines as a new file.
func (l *Lines) Create(path string) error {
	if l.err != nil {
		return l.err
	}
	return safefile.Create(path, l.Bytes())
}

// Lend keeps the lines in a private temporary file while use runs.
func (l *Lines) Lend(pattern string, use func(path string) error) error {
	file, err := os.CreateTemp("", pattern)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // the work is done
	_, err = file.Write(l.Bytes())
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
