package term

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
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
