// Package decode is what the harnesses' decoders share: reading JSON lines that
// may be damaged or still growing, and building records without copying text.
package decode

import (
	"iter"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/session"
)

// Value is a parsed JSON value. Its getters accept nil, so a missing or oddly
// shaped field reads as empty.
type Value = fastjson.Value

// Decoder builds the records of one read. A harness fills in the embedded
// Record and calls Emit.
type Decoder struct {
	session.Record
	// Memo is all that a harness may carry from one line to the next, so that
	// reading can start at any cursor.
	Memo uint64

	request   harness.Request
	yield     func(*session.Record) bool
	stopped   bool
	emitted   bool
	at        session.Cursor
	glued     uint64 // how many records came before this one on its line
	raw       []byte // the JSON being decoded
	text      []byte // holds the record's joined strings
	quoted    []byte // the string being unescaped
	strings   []byte // those that were, since the last Parse
	parser    fastjson.Parser
	nested    fastjson.Parser
	progress  harness.Progress
	buf       []byte // for reading lines
	oversized bool   // the buffers grew too large to keep
}

// Emit hands the record on and starts an empty one.
func (d *Decoder) Emit() {
	for i := range d.Blocks {
		d.Blocks[i].Unmark()
	}
	d.Cursor, d.emitted = d.at, true
	d.stopped = d.stopped || !d.yield(&d.Record)
	d.clear()
}

func (d *Decoder) clear() {
	d.Record, d.text = session.Record{Entry: session.Entry{Blocks: d.Blocks[:0]}}, d.text[:0]
}

// EmitOp emits a change to the tree.
func (d *Decoder) EmitOp(op session.Op, id string) {
	d.Op, d.ID = op, id
	d.Emit()
}

// Covers reports whether the request asks for a position.
func (d *Decoder) Covers(at session.Locator) bool {
	return !d.stopped && at >= d.request.From.At && (d.request.Before == 0 || at < d.request.Before)
}

// Stopped reports whether the reader wants no more records.
func (d *Decoder) Stopped() bool { return d.stopped }

// Sift shows stored JSON to the request's Sift, and reports whether to go on.
func (d *Decoder) Sift(stored string) bool {
	if !d.stopped && d.request.Sift(unsafe.Slice(unsafe.StringData(stored), len(stored))) {
		d.progress.Sifted, d.progress.Next, d.stopped = true, d.at, true
	}
	return !d.stopped
}

// At returns the position of what is being decoded.
func (d *Decoder) At() session.Locator { return d.at.At }

// RecordSize returns the stored size of what is being decoded.
func (d *Decoder) RecordSize() int { return len(d.raw) }

// Seek sets the position of the records that follow, for stores that are not lines.
func (d *Decoder) Seek(at session.Locator) { d.at, d.glued = session.Cursor{At: at, Memo: d.Memo}, 0 }

// Items passes on the requested ones of a document's items. An item's position is its number, from one.
func (d *Decoder) Items(items []*Value) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for i, item := range items {
			if at := session.Locator(i + 1); d.Covers(at) {
				if d.Seek(at); !yield(item) {
					return
				}
			}
		}
	}
}

// Parse parses a document. The result lasts until the next call.
func (d *Decoder) Parse(data []byte) (*Value, error) {
	d.raw, d.oversized = data, d.oversized || len(data) > keptBuffer
	d.strings = d.strings[:0]
	if hasTooManyValues(data) {
		return nil, errManyValues
	}
	return d.parser.ParseBytes(data)
}

// ParseAll parses a record that is stored in pieces, and returns them in order.
// A damaged piece is noted and left out; if the first is, the result is nil.
func (d *Decoder) ParseAll(where, first string, rest []string) []*Value {
	join := func(pieces []string) []*Value {
		d.buf = append(append(d.buf[:0], '['), first...)
		for _, piece := range pieces {
			d.buf = append(append(d.buf, ','), piece...)
		}
		d.buf = append(d.buf, ']')
		list, _ := d.Parse(d.buf)
		d.buf = d.buf[:cap(d.buf)]
		return list.GetArray()
	}
	values := join(rest)
	if len(values) == 0 {
		d.Skip(where, "not valid JSON")
		values = join(slices.DeleteFunc(rest, func(piece string) bool { return d.ParseNested(piece) == nil }))
	}
	if len(values) == 0 {
		return nil
	}
	return values
}

// ParseNested parses JSON that was stored inside a string, and returns nil if it is none.
func (d *Decoder) ParseNested(text string) *Value {
	if hasTooManyValues(unsafe.Slice(unsafe.StringData(text), len(text))) {
		return nil
	}
	value, _ := d.nested.Parse(text)
	return value
}

// Skip notes a record that could not be read.
func (d *Decoder) Skip(where, reason string) {
	d.progress.Skips = append(d.progress.Skips, harness.Skip{Where: where, Reason: reason})
}

// Wants reports whether the reader needs the text of a kind of block.
func (d *Decoder) Wants(kind session.Kind) bool {
	switch {
	case kind == session.Prompt, kind == session.Command, kind == session.Message:
		return true
	case kind.IsTool():
		return d.request.Detail >= harness.Text
	case kind.IsConversation():
		return d.request.Detail >= harness.Speech
	}
	return d.request.Detail == harness.Full
}

// Add appends a block. The pointer lasts until the next block is added.
func (d *Decoder) Add(kind session.Kind, text string) *session.Block {
	if kind == session.Prompt && session.IsMail(text) { // most CLIs store it as if a person had typed it
		kind = session.Message
	}
	d.Blocks = append(d.Blocks, session.Block{Kind: kind, Text: text})
	return &d.Blocks[len(d.Blocks)-1]
}

// AddText appends a block that holds the text of a string or a list of content
// parts. It decodes the text only if the reader wants it.
func (d *Decoder) AddText(kind session.Kind, content *Value) *session.Block {
	if !d.Wants(kind) {
		return d.Add(kind, "")
	}
	return d.Add(kind, d.Content(content))
}

// AddValues appends a block that holds every value inside v, without field names.
func (d *Decoder) AddValues(kind session.Kind, v *Value) *session.Block {
	block := d.Add(kind, "")
	if d.request.Detail == harness.Full && v != nil {
		block.Input = d.JSON(v)
	}
	if d.Wants(kind) {
		block.Text = d.Values(v)
	}
	return block
}

// AddCall appends a tool call.
func (d *Decoder) AddCall(tool, call string, arguments *Value) *session.Block {
	block := d.AddValues(session.ToolCall, arguments)
	block.Tool, block.Call = tool, call
	return block
}

// AddResult appends a tool's result.
func (d *Decoder) AddResult(call string, content *Value, failed bool) *session.Block {
	block := d.AddText(session.ToolResult, content)
	block.Call, block.Failed = call, failed
	return block
}

// Timed records how long the result that was added last took, if both times are known.
func (d *Decoder) Timed(start, end time.Time) {
	if !start.IsZero() && end.After(start) {
		d.Blocks[len(d.Blocks)-1].Took = end.Sub(start)
	}
}

// Time reads an RFC 3339 time or milliseconds since 1970. Anything else is the zero time.
func Time(v *Value, keys ...string) time.Time {
	v = v.Get(keys...)
	if ms := v.GetFloat64(); ms > 0 && ms < 1e14 {
		return time.UnixMilli(int64(ms)).UTC()
	}
	text := Str(v)
	if text == "" {
		return time.Time{}
	}
	// Python may put a space before the time, leave the colon out of the zone, or give no zone.
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if parsed, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return time.UnixMilli(parsed.UnixMilli()).UTC()
		}
	}
	return time.Time{}
}
