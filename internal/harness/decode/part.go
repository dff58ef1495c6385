package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"skein/internal/harness"
)

const sealWindow = 4 << 10

// Part is a file of JSON lines, plain or zstd-compressed, up to a length.
type Part struct {
	Path   string
	Length int64 // unpacked; negative for all of it
}

// PartOf returns a source's file as far as it was written when it was found, so
// that what is read matches the source's stamp.
func PartOf(source *harness.Source) Part {
	part := Part{Path: source.Path, Length: source.Size}
	if part.compressed() {
		part.Length = -1
	}
	return part
}

func (p Part) compressed() bool { return strings.HasSuffix(p.Path, ".zst") }

type readCloser struct {
	io.Reader
	close func()
}

func (r readCloser) Close() error { r.close(); return nil }

// Open returns the part's unpacked bytes.
func (p Part) Open() (io.ReadCloser, error) { return p.open(0) }

func (p Part) open(offset int64) (io.ReadCloser, error) {
	file, err := os.OpenFile(p.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or the runtime makes four more calls to set and clear that flag
	if err != nil {
		return nil, err
	}
	length := p.Length
	if length < 0 {
		length = math.MaxInt64
	}
	if !p.compressed() {
		return readCloser{io.NewSectionReader(file, offset, max(length-offset, 0)), func() { file.Close() }}, nil
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, err
	}
	limit := unpackLimit(info.Size())
	unpacker := unpackers.Get().(*zstd.Decoder)
	if err := unpacker.Reset(file); err != nil {
		file.Close()
		return nil, err
	}
	input := readCloser{&limited{unpacker, min(length, limit), length > limit}, func() { unpackers.Put(unpacker); file.Close() }}
	_, _ = io.CopyN(io.Discard, input, offset) // an error here comes again with the first read
	return input, nil
}

// Each holds a window of several MB.
var unpackers = sync.Pool{New: func() any {
	unpacker, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20)) // the options are valid
	return unpacker
}}

// limited ends after a number of bytes: quietly, or with an error if that is a limit of skein's.
type limited struct {
	input  io.Reader
	left   int64
	refuse bool
}

func (l *limited) Read(buf []byte) (int, error) {
	if l.left == 0 && l.refuse {
		return 0, errUnpacked
	} else if l.left == 0 {
		return 0, io.EOF
	}
	n, err := l.input.Read(buf[:min(int64(len(buf)), l.left)])
	l.left -= int64(n)
	return n, err
}

// failure lets a damaged archive keep the records before the damage. A failing disk is an error.
func (p Part) failure(d *Decoder, offset int64, err error) error {
	if _, failedIO := errors.AsType[*fs.PathError](err); failedIO || !p.compressed() {
		return err
	}
	d.Skip(fmt.Sprintf("%s from byte %d", filepath.Base(p.Path), offset), "cannot be unpacked: "+err.Error())
	return nil
}

func (p Part) seal(offset int64) uint64 {
	if p.compressed() {
		return 0
	}
	return Seal(p.Path, offset)
}

// Seal fingerprints the start of a file and the bytes before offset. It is zero if it cannot.
func Seal(path string, offset int64) uint64 {
	if offset == 0 {
		return 0
	}
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var buf [2 * sealWindow]byte
	window := min(offset, sealWindow)
	_, headErr := file.ReadAt(buf[:window], 0)
	_, tailErr := file.ReadAt(buf[window:2*window], offset-window)
	if headErr != nil || tailErr != nil {
		return 0
	}
	return xxhash.Sum64(buf[:2*window]) | 1
}

// Document parses a file that is one JSON value. If it is none, that is noted and the value is nil.
func (d *Decoder) Document(path string) (*Value, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	} else if info.Size() > MaxLine {
		d.Skip(filepath.Base(path), fmt.Sprintf("the document is larger than the limit of %d MB", MaxLine>>20))
		return nil, nil
	}
	data, err := io.ReadAll(io.LimitReader(file, info.Size()))
	if err != nil {
		return nil, err
	}
	data = bytes.Trim(bytes.TrimPrefix(data, []byte("\uFEFF")), "\x00 \r\n")
	value, err := d.Parse(data)
	if err != nil && len(data) > 0 {
		d.Skip(filepath.Base(path), cause(err).Error())
	}
	return value, nil
}
