package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"skein/internal/harness"
	"skein/internal/session"
)

const (
	offsetBits = 44
	firstRead  = 16 << 10 // small, because a first listing wants only the head of most files
	fullRead   = 256 << 10
	keptBuffer = 4 << 20
)

// LineFunc decodes one record and reports whether it is of the harness's format.
type LineFunc func(d *Decoder, record *Value) bool

// Position returns the locator of a byte offset in the n-th part of a source.
func Position(part int, offset int64) session.Locator {
	return session.Locator(part)<<offsetBits | session.Locator(offset)
}

// Split takes a locator apart.
func Split(at session.Locator) (part int, offset int64) {
	return int(at >> offsetBits), int64(at & (1<<offsetBits - 1))
}

var decoders = sync.Pool{New: func() any { return &Decoder{buf: make([]byte, fullRead)} }}

// Run lends read a decoder for a request, and returns the progress that it made.
func Run(request harness.Request, yield func(*session.Record) bool, read func(d *Decoder) error) (harness.Progress, error) {
	d := decoders.Get().(*Decoder)
	d.request, d.yield, d.Memo, d.at = request, yield, request.From.Memo, request.From
	d.stopped, d.glued, d.progress = false, 0, harness.Progress{}
	d.clear()
	err := read(d)
	progress := d.progress
	if !d.oversized { // the parser keeps a copy of its longest input
		d.yield, d.raw = nil, nil
		decoders.Put(d)
	}
	return progress, err
}

// File reads a source that is one file of JSON lines.
func File(source *harness.Source, request harness.Request, yield func(*session.Record) bool, line LineFunc) (harness.Progress, error) {
	return Run(request, yield, func(d *Decoder) error { return d.ReadLines([]Part{PartOf(source)}, line) })
}

// ReadLines decodes the requested range of a source that is made of these parts.
// A damaged line costs only itself.
func (d *Decoder) ReadLines(parts []Part, line LineFunc) error {
	first, offset := Split(d.request.From.At)
	if d.request.Seal != 0 && (first != len(parts)-1 || parts[first].seal(offset) != d.request.Seal) {
		return harness.ErrRewritten
	}
	r := lineReader{Decoder: d, line: line}
	for r.index = first; r.index < len(parts) && !d.stopped; r.index++ {
		r.part = parts[r.index]
		if err := r.read(offset); err != nil {
			return err
		}
		offset = 0
	}
	d.progress.Foreign = (r.records > 0 || r.garbled) && !r.recognised && d.request.From.At == 0
	if last, end := Split(d.progress.Next.At); !d.stopped && !r.provisional && d.request.Before == 0 && last == len(parts)-1 {
		d.progress.Seal = parts[last].seal(end)
	}
	return nil
}

type lineReader struct {
	*Decoder
	line        LineFunc
	part        Part
	index       int
	records     int
	recognised  bool
	garbled     bool // a line does not even begin like a record
	provisional bool // the last line was used although it has no line end yet
}

func (r *lineReader) read(offset int64) error {
	r.progress.Next = session.Cursor{At: Position(r.index, offset), Memo: r.Memo}
	input, err := r.part.open(offset)
	if err != nil {
		return err
	}
	defer input.Close()
	held, want, overlong := 0, firstRead, int64(0)
	if part, end := Split(r.request.Before); r.request.Before != 0 && part == r.index {
		want = int(min(max(end-offset, 0)+firstRead, fullRead))
	}
	for {
		if held+want > len(r.buf) {
			if fits, err := r.makeRoom(offset, held); err != nil {
				return r.part.failure(r.Decoder, offset, err)
			} else if !fits {
				overlong, held = int64(held), 0
			}
		}
		n, err := input.Read(r.buf[held : held+want])
		data, searched := r.buf[:held+n], held
		for end := bytes.IndexByte(data[searched:], '\n'); end >= 0; end = bytes.IndexByte(data, '\n') {
			end, searched = end+searched, 0
			if overlong > 0 {
				r.skip(offset, errLongLine.Error())
			} else if r.decode(data[:end], offset, true); r.stopped {
				return nil
			}
			offset, data, overlong = offset+overlong+int64(end)+1, data[end+1:], 0
			r.progress.Next = session.Cursor{At: Position(r.index, offset), Memo: r.Memo}
		}
		if overlong > 0 {
			overlong, data = overlong+int64(len(data)), nil
		}
		if len(data) < held+n {
			copy(r.buf, data)
		}
		held, want = len(data), min(want*4, fullRead/2)
		if errors.Is(err, io.EOF) {
			if r.emitted = false; overlong > 0 {
				r.skip(offset, errLongLine.Error())
				r.provisional = true
				return nil
			}
			r.decode(r.buf[:held], offset, false)
			r.provisional = r.emitted
			return nil
		} else if err != nil {
			return r.part.failure(r.Decoder, offset, err)
		}
	}
}

// makeRoom grows the buffer for a line that starts at an offset, of which it holds a part.
// It measures a long line first, so that one past the limit is never held. An archive cannot be
// read ahead cheaply, and such a line there may be endless, so it ends the reading.
func (r *lineReader) makeRoom(offset int64, held int) (fits bool, err error) {
	size := min(2*held, MaxLine+1)
	if held > MaxLine {
		return false, errLongLine
	} else if held > keptBuffer/2 && !r.part.compressed() {
		rest, err := r.part.distanceToLineEnd(offset + int64(held))
		if err != nil || int64(held)+rest > MaxLine {
			return false, err
		}
		size = held + int(rest)
	}
	grown := make([]byte, size+fullRead)
	copy(grown, r.buf[:held])
	r.buf, r.oversized = grown, r.oversized || len(grown) > keptBuffer
	return true, nil
}

// decode handles one line. The CLI may be mid-write, so a last line that does
// not parse is no fault until it has its line end.
func (r *lineReader) decode(line []byte, offset int64, finished bool) {
	at := Position(r.index, offset)
	if r.request.Before != 0 && at >= r.request.Before {
		r.stopped = true
	}
	if r.stopped || len(line) == 0 {
		return
	}
	if r.Seek(at); r.request.Sift != nil {
		r.Sift(view(line))
		return
	}
	value, err := r.Parse(line)
	if err == nil {
		r.record(value)
	} else if errors.Is(err, errManyValues) {
		r.skip(offset, err.Error())
	} else if lost := r.salvage(line, r.record); lost != "" {
		if r.garbled = r.garbled || !bytes.HasPrefix(bytes.TrimLeft(line, "\uFEFF\x00 \t"), []byte("{")); finished {
			r.skip(offset, lost)
		}
	}
}

func (r *lineReader) record(value *Value) {
	r.records++
	r.recognised = r.line(r.Decoder, value) || r.recognised
	r.glued++
	r.clear()
}

func (r *lineReader) skip(offset int64, reason string) {
	r.Skip(fmt.Sprintf("%s at byte %d", filepath.Base(r.part.Path), offset), reason)
}
