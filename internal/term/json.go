package term

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"skein/internal/safetext"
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
	opens := !s.begun
	s.begun = s.begun || len(items) > 0
	return writeEach(s.Streams, items, func(out *bytes.Buffer, first bool, chunk []T) error {
		encoder, described := newEncoder(out), new(J)
		for _, item := range chunk {
			out.WriteString(",\n")
			*described = describe(item)
			if err := encoder.Encode(described); err != nil {
				return err
			}
			out.Truncate(out.Len() - 1)
		}
		if first && opens {
			out.Bytes()[0] = '['
		}
		*out = *bytes.NewBuffer(escapeControls(out.Bytes()))
		return nil
	})
}

func newEncoder(buf *bytes.Buffer) *json.Encoder {
	encoder := json.NewEncoder(buf)
	encoder.SetEscapeHTML(false)
	return encoder
}

// escapeControls escapes what JSON allows as it is and terminals obey: U+0080 to U+009F,
// and the bidirectional overrides. A path must keep them, to stay the same path.
func escapeControls(data []byte) []byte {
	for _, lead := range []byte{0xc2, 0xe2} {
		var escaped []byte
		done := 0
		for at := 0; ; {
			next := bytes.IndexByte(data[at:], lead)
			if next < 0 {
				break
			}
			r, size := utf8.DecodeRune(data[at+next:])
			if at += next + size; safetext.Unsafe(r) {
				escaped, done = fmt.Appendf(append(escaped, data[done:at-size]...), `\u%04x`, r), at
			}
		}
		if done > 0 {
			data = append(escaped, data[done:]...)
		}
	}
	return data
}
