// Package encode is what the harnesses' writers share: building a file of JSON
// lines from new records and from changed copies of stored ones.
package encode

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/parallel"
	"skein/internal/safefile"
	"skein/internal/session"
)

// Lines writes a file of JSON lines. Its first error is reported when the file is complete.
type Lines struct {
	out    io.Writer
	record []byte
	err    error
}

// Create stores the lines that fill adds as a new file, which appears whole or not at all.
// Like the CLIs, it does not wait for the disk: the parent still holds all of it.
func Create(path string, fill func(*Lines) error) error {
	return safefile.CreateFrom(path, func(file io.Writer) error { return write(file, fill) })
}

// Lend keeps the lines that fill adds in a private temporary file while use runs.
func Lend(pattern string, fill func(*Lines), use func(path string) error) error {
	file, err := os.CreateTemp("", pattern)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // the work is done
	if err = errors.Join(write(file, func(l *Lines) error { fill(l); return nil }), file.Close()); err != nil {
		return err
	}
	return use(file.Name())
}

func write(file io.Writer, fill func(*Lines) error) error {
	out := bufio.NewWriterSize(file, 256<<10)
	lines := Lines{out: out}
	if err := fill(&lines); err != nil {
		return err
	}
	return cmp.Or(lines.err, out.Flush())
}

// Write appends bytes as they are.
func (l *Lines) Write(data []byte) (n int, _ error) {
	if l.err == nil {
		n, l.err = l.out.Write(data)
	}
	return n, l.err
}

// Add appends a new record.
func (l *Lines) Add(record any) {
	encoder := json.NewEncoder(l)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		l.err = err
	}
}

// AddEach appends the records that add makes of each message, in order. add may run for several at once.
func (l *Lines) AddEach(messages []session.Said, add func(*Lines, session.Said)) {
	made, errs := make([]bytes.Buffer, 16), make([]error, 16)
	for batch := range slices.Chunk(messages, len(made)) {
		parallel.Each(batch, func(i int, said session.Said) {
			lines := Lines{out: &made[i]}
			add(&lines, said)
			errs[i] = lines.err
		})
		l.err = cmp.Or(l.err, cmp.Or(errs...))
		for i := range batch {
			_, _ = made[i].WriteTo(l) // l keeps the error
		}
	}
}

// Copy appends a stored record. Read no text from it first: the parser writes
// back only the strings that it never unescaped exactly as they were.
func (l *Lines) Copy(record *decode.Value) {
	l.record = append(record.MarshalTo(l.record[:0]), '\n')
	_, _ = l.Write(l.record) // l keeps the error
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
