package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Limits on what is read, each far above what real stores hold. Together they cap the memory that a record takes.
const (
	MaxLine     = 256 << 20 // real ones reach tens of MB
	MaxValues   = 2 << 20   // in one record; the parser spends 100 bytes on each
	MaxUnpacked = 8 << 30   // from one compressed transcript
)

// unpackLimit is less for a small file, so that one which would unpack almost endlessly is refused in a second.
func unpackLimit(packed int64) int64 { return min(512<<20+100*packed, MaxUnpacked) }

var (
	errLongLine   = fmt.Errorf("a line is longer than the limit of %d MB", MaxLine>>20)
	errManyValues = fmt.Errorf("a record has more than the limit of %d million values", MaxValues>>20)
	errUnpacked   = fmt.Errorf("it unpacks to more than the limit of 512 MB plus 100 times its size, or of %d GB", MaxUnpacked>>30)
	errDeep       = errors.New("nested more than 300 levels deep") // the parser's own limit
	errInvalid    = errors.New("not valid JSON")
)

// cause says why a record did not parse, without quoting it as the parser does.
func cause(err error) error {
	switch {
	case errors.Is(err, errManyValues):
		return err
	case strings.Contains(err.Error(), "too big depth"):
		return errDeep
	}
	return errInvalid
}

// hasTooManyValues counts the commas outside strings, if there could be enough of them.
func hasTooManyValues(data []byte) bool {
	if len(data) < 2*MaxValues || bytes.Count(data, []byte(",")) < MaxValues {
		return false
	}
	values, quoted := 0, false
	for i := 0; i < len(data) && values < MaxValues; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			values++
		}
	}
	return values == MaxValues
}

// distanceToLineEnd looks ahead from an offset without keeping what it reads.
func (p Part) distanceToLineEnd(offset int64) (distance int64, err error) {
	input, err := p.open(offset)
	if err != nil {
		return 0, err
	}
	defer input.Close()
	for buf := make([]byte, fullRead); ; {
		n, err := input.Read(buf)
		if end := bytes.IndexByte(buf[:n], '\n'); end >= 0 {
			return distance + int64(end), nil
		} else if distance += int64(n); errors.Is(err, io.EOF) {
			return distance, nil
		} else if err != nil {
			return 0, err
		}
	}
}
