// Package wire is the binary encoding of skein's cache. One method describes a
// type's layout for both directions, and decoded strings point into the input,
// so that thousands of rows load without allocating.
package wire

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"time"
	"unsafe"

	"skein/internal/prefault"
)

// ErrDamaged reports input that is cut short, altered or of another version.
var ErrDamaged = errors.New("damaged or outdated data")

// Codec writes the values it is shown, or fills them in.
type Codec struct {
	buf      []byte
	decoding bool
	damaged  bool
	repeated []string
	numbers  map[string]int // of repeated, while encoding
}

// Append encodes what layout describes after dst.
func Append(dst []byte, layout func(*Codec)) []byte {
	c := Codec{buf: dst}
	layout(&c)
	return c.buf
}

// Decode fills in what layout describes. The data must not change afterwards.
func Decode(data []byte, layout func(*Codec)) error {
	c := Codec{buf: data, decoding: true}
	if layout(&c); c.damaged {
		return ErrDamaged
	}
	return nil
}

// Checksum is the CRC that guards cached bytes.
func Checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Seal encodes a whole file after dst: the version, the contents and a checksum.
func Seal(dst []byte, version string, layout func(*Codec)) []byte {
	data := Append(dst, func(c *Codec) { c.String(&version); layout(c) })
	return binary.LittleEndian.AppendUint32(data, Checksum(data[len(dst):]))
}

// Open decodes what Seal wrote.
func Open(data []byte, version string, layout func(*Codec)) error {
	end := len(data) - 4
	if end < 0 || Checksum(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return ErrDamaged
	}
	return Decode(data[:end], func(c *Codec) {
		var found string
		if c.String(&found); found != version {
			c.Fail()
			return
		}
		layout(c)
	})
}

// Decoding tells the direction, for layouts that rebuild derived fields.
func (c *Codec) Decoding() bool { return c.decoding }

// Fail marks the input as damaged. Everything after it decodes as zero.
func (c *Codec) Fail() { c.buf, c.damaged = nil, true }

func (c *Codec) take(n uint64) []byte {
	if n > uint64(len(c.buf)) {
		c.Fail()
		return nil
	}
	taken := c.buf[:n:n]
	c.buf = c.buf[n:]
	return taken
}

// Int codes an integer in as few bytes as it needs.
func Int[T ~int | ~int32 | ~int64 | ~uint8 | ~uint32 | ~uint64](c *Codec, v *T) {
	if !c.decoding {
		c.buf = binary.AppendVarint(c.buf, int64(*v))
		return
	}
	*v = T(c.varint())
}

func (c *Codec) varint() int64 {
	if len(c.buf) > 0 && c.buf[0] < 0x80 && c.buf[0]&1 == 0 { // most are small
		value := int64(c.buf[0] >> 1)
		c.buf = c.buf[1:]
		return value
	}
	value, n := binary.Varint(c.buf)
	if n <= 0 {
		c.Fail()
		return 0
	}
	c.buf = c.buf[n:]
	return value
}

// Hash codes a value whose 64 bits are all in use.
func (c *Codec) Hash(v *uint64) {
	if !c.decoding {
		c.buf = binary.LittleEndian.AppendUint64(c.buf, *v)
	} else if b := c.take(8); b != nil {
		*v = binary.LittleEndian.Uint64(b)
	}
}

// Float codes a float exactly.
func (c *Codec) Float(v *float64) {
	bits := math.Float64bits(*v)
	if Int(c, &bits); c.decoding {
		*v = math.Float64frombits(bits)
	}
}

// Bool codes a flag.
func (c *Codec) Bool(v *bool) {
	var n uint8
	if *v {
		n = 1
	}
	if Int(c, &n); c.decoding {
		*v = n != 0
	}
}

// Bytes codes a byte slice.
func (c *Codec) Bytes(v *[]byte) {
	if c.decoding {
		*v = c.take(uint64(c.varint()))
	} else {
		c.buf = append(binary.AppendVarint(c.buf, int64(len(*v))), *v...)
	}
}

// String codes a string.
func (c *Codec) String(v *string) {
	b := unsafe.Slice(unsafe.StringData(*v), len(*v))
	if c.Bytes(&b); c.decoding {
		*v = unsafe.String(unsafe.SliceData(b), len(b))
	}
}

// Repeated codes a string that many rows share. It is spelled once, and from then on numbered.
func (c *Codec) Repeated(v *string) {
	number, known := 0, false
	if !c.decoding {
		if number, known = c.numbers[*v]; !known {
			number = len(c.repeated)
		}
	}
	switch Int(c, &number); {
	case number == len(c.repeated):
		c.String(v)
		if c.repeated = append(c.repeated, *v); !c.decoding {
			if c.numbers == nil {
				c.numbers = map[string]int{}
			}
			c.numbers[*v] = number
		}
	case number < 0 || number > len(c.repeated):
		c.Fail()
	case c.decoding:
		*v = c.repeated[number]
	}
}

// Time codes a time to the millisecond, in UTC. The zero time stays zero.
func (c *Codec) Time(v *time.Time) {
	ms := Millis(*v)
	if Int(c, &ms); c.decoding {
		*v = FromMillis(ms)
	}
}

// Millis is a time as the cache holds it: milliseconds since 1970, or 0 for the zero time.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// FromMillis undoes Millis.
func FromMillis(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

// Slice codes a slice whose elements each take at least a byte.
func Slice[T any](c *Codec, v *[]T, layout func(*T, *Codec)) {
	n := uint64(len(*v))
	if Int(c, &n); c.decoding {
		if n > uint64(len(c.buf)) {
			c.Fail()
			return
		}
		if *v = nil; n > 0 {
			*v = prefault.Make[T](int(n + n/64))[:n] // a long one is likely to grow by a little
		}
	}
	for i := range *v {
		layout(&(*v)[i], c)
	}
}

// Strings codes a list of strings.
func (c *Codec) Strings(v *[]string) { Slice(c, v, func(s *string, c *Codec) { c.String(s) }) }
