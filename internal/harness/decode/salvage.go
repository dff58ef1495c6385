package decode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
)

// salvage recovers the whole records in a line that is not one JSON value, and
// says what was lost, or "" if nothing was.
func (d *Decoder) salvage(line []byte, record func(*Value)) (lost string) {
	line = bytes.TrimPrefix(line, []byte("\uFEFF"))
	// A crash leaves runs of zero bytes, between records or over part of one.
	for piece := range bytes.FieldsFuncSeq(line, func(r rune) bool { return r == 0 }) {
		if piece = d.salvageLeading(piece, record); len(piece) == 0 {
			continue
		}
		_, err := d.Parse(piece)
		why := cause(cmp.Or(err, errInvalid))
		if lost = why.Error(); errors.Is(why, errInvalid) && d.salvageTrailing(piece, record) {
			lost = "half a record; the whole one after it was read"
		}
	}
	return lost
}

// salvageLeading reads records that were glued together, and returns what follows them.
func (d *Decoder) salvageLeading(piece []byte, record func(*Value)) []byte {
	for stream, used := json.NewDecoder(bytes.NewReader(piece)), int64(0); ; used = stream.InputOffset() {
		var raw json.RawMessage
		if stream.Decode(&raw) != nil || raw[0] != '{' {
			return bytes.TrimSpace(piece[used:])
		}
		value, err := d.Parse(raw)
		if err != nil {
			return piece[used:]
		}
		record(value)
	}
}

// salvageTrailing reads a record that was written straight after half of another.
func (d *Decoder) salvageTrailing(piece []byte, record func(*Value)) bool {
	if !bytes.HasSuffix(piece, []byte("}")) {
		return false
	}
	// Each try may cost the rest of the line, so a long one gets few.
	for budget := 16*len(piece) + 1<<20; budget > 0; budget -= len(piece) {
		next := bytes.Index(piece[1:], []byte(`{"`))
		if next < 0 {
			break
		}
		piece = piece[1+next:]
		if value, err := d.Parse(piece); err == nil {
			record(value)
			return true
		}
	}
	return false
}
