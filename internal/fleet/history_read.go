package fleet

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"skein/internal/safetext"
)

const historyChunk = 256 << 10

// History passes a group's last events, or for zero all, to emit: whole lines that are safe to print,
// many at a time. It returns what is wrong with the history, if that is not whole.
func (f Fleet) History(group string, last int, emit func(lines string) error) (damage string, err error) {
	l, err := f.snapshot(group)
	if err != nil {
		return "", err
	}
	damage = f.historyDamage(l)
	file, err := os.Open(f.file(group, historyFile))
	if errors.Is(err, os.ErrNotExist) {
		return damage, nil
	} else if err != nil {
		return damage, err
	}
	defer file.Close()
	from := startOfLast(file, l.AuditSize, last)
	committed := io.NewSectionReader(file, from, l.AuditSize-from)
	for buffer := make([]byte, 0, historyChunk); ; buffer = slices.Grow(buffer, historyChunk/2) {
		n, err := committed.Read(buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+n]
		whole := bytes.LastIndexByte(buffer, '\n') + 1
		if err := emit(f.shown(string(buffer[:whole]))); err != nil {
			return damage, err
		}
		if buffer = buffer[:copy(buffer, buffer[whole:])]; errors.Is(err, io.EOF) {
			return damage, nil
		} else if err != nil {
			return damage, err
		}
	}
}

// startOfLast returns where the last lines of a file begin.
func startOfLast(file *os.File, size int64, lines int) int64 {
	if lines == 0 {
		return 0
	}
	buffer := make([]byte, historyChunk)
	for end := size; end > 0; end -= historyChunk {
		start := max(0, end-historyChunk)
		n, _ := file.ReadAt(buffer[:end-start], start) // the reader that follows reports a failure
		for at := bytes.LastIndexByte(buffer[:n], '\n'); at >= 0; at = bytes.LastIndexByte(buffer[:at], '\n') {
			if lines--; lines < 0 {
				return start + int64(at) + 1
			}
		}
	}
	return 0
}

func (f Fleet) shown(lines string) string {
	if lines = safetext.Block(lines); !f.options.View.NoContent {
		return lines
	}
	var bare strings.Builder
	for line := range strings.Lines(lines) {
		at, rest, _ := strings.Cut(line, "\t")
		if kind, _, whole := strings.Cut(rest, "\t"); whole {
			bare.WriteString(at + "\t" + kind + "\t\t\n")
		}
	}
	return bare.String()
}
