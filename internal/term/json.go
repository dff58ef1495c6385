package term

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"skein/internal/parallel"
)

// JSON prints one value, indented.
func (s *Streams) JSON(value any) error {
	s.EndProgress()
	var buf bytes.Buffer
	encoder := newEncoder(&buf)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := s.Out.Write(escapeControls(buf.Bytes()))
	return err
}

// JSONArray prints an array with one element on each line. describe may be called concurrently.
func JSONArray[T, J any](s *Streams, items []T, describe func(T) J) error {
	array := JSONStream{Streams: s}
	if err := AddJSON(&array, items, describe); err != nil {
		return err
	}
	return array.End()
}

// JSONStream is an array that is printed in parts.
type JSONStream struct {
	*Streams
	begun bool
}

// End closes the array.
func (s *JSONStream) End() error {
	closing := "[]\n"
	if s.begun {
		closing = "\n]\n"
	}
	_, err := s.Out.Write([]byte(closing))
	return err
}

// AddJSON prints the next elements of an array.
func AddJSON[T, J any](s *JSONStream, items []T, describe func(T) J) error {
	s.EndProgress()
	chunks := slices.Collect(slices.Chunk(items, 128))
	encoded, failures := make([][]byte, len(chunks)), make([]error, len(chunks))
	parallel.Each(chunks, func(i int, chunk []T) {
		buf := bytes.NewBuffer(make([]byte, 0, 800*len(chunk)))
		encoder := newEncoder(buf)
		for _, item := range chunk {
			buf.WriteString(",\n")
			if failures[i] = encoder.Encode(describe(item)); failures[i] != nil {
				return
			}
			buf.Truncate(buf.Len() - 1)
		}
		encoded[i] = escapeControls(buf.Bytes())
	})
	if err := errors.Join(failures...); err != nil {
		return err
	}
	if len(encoded) > 0 && !s.begun {
		encoded[0][0], s.begun = '[', true
	}
	for _, data := range encoded {
		if _, err := s.Out.Write(data); err != nil {
			return err
		}
	}
	return nil
}

func newEncoder(buf *bytes.Buffer) *json.Encoder {
	encoder := json.NewEncoder(buf)
	encoder.SetEscapeHTML(false)
	return encoder
}

// escapeControls escapes U+0080 to U+009F, which JSON allows as they are and terminals obey.
func escapeControls(data []byte) []byte {
	for at := 0; ; at++ {
		next := bytes.IndexByte(data[at:], 0xc2)
		if next < 0 {
			return data
		}
		if at += next; data[at+1] < 0xa0 {
			data = slices.Replace(data, at, at+2, fmt.Appendf(nil, `\u%04x`, data[at+1])...)
		}
	}
}
