package reading

import (
	"bufio"
	"encoding/json"
	"io"
	"iter"
)

// rewindJSON takes back entries in a stream.
type rewindJSON struct {
	Rewound []string `json:"rewound"`
}

// WriteArray writes the entries as a JSON array, one on each line.
func WriteArray(w io.Writer, events iter.Seq2[Event, error]) error {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder, separator := newEncoder(&trimmed{out}), "[\n"
	for event, err := range events {
		if err == nil && event.Entry != nil {
			_, _ = out.WriteString(separator) // the next write reports a failure
			separator, err = ",\n", encoder.Encode(event.Entry)
		}
		if err != nil {
			return err
		}
	}
	closing := "\n]\n"
	if separator != ",\n" {
		closing = "[]\n"
	}
	_, _ = out.WriteString(closing)
	return out.Flush()
}

// WriteStream writes each entry and each rewind as a line of JSON, as it comes.
func WriteStream(w io.Writer, events iter.Seq2[Event, error]) error {
	encoder := newEncoder(w)
	for event, err := range events {
		if event.Entry != nil {
			err = encoder.Encode(event.Entry)
		} else if event.Rewound != nil {
			err = encoder.Encode(rewindJSON{event.Rewound})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// trimmed drops the line end that an encoder puts after each value.
type trimmed struct{ io.Writer }

func (t *trimmed) Write(value []byte) (int, error) {
	n, err := t.Writer.Write(value[:len(value)-1])
	return n + 1, err
}
