package decode

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const block = 64

// unescaped returns a long string's text in half the parser's time, which is slow for code: that has an escape
// every few words. It reports false for what it leaves to the parser: short and huge strings, and rare escapes.
func (d *Decoder) unescaped(v *Value) (text string, ok bool) {
	if v == nil || len(d.raw) < 16*block || d.oversized || v.GetObject() != nil || v.GetArray() != nil {
		return "", false
	}
	d.quoted = v.MarshalTo(d.quoted[:0]) // as it was stored, unless its text was asked for before
	size := len(d.quoted) - len(`""`)
	if size < 2*block || d.quoted[0] != '"' {
		return "", false
	}
	d.quoted = append(d.quoted, make([]byte, 2*block)...)
	start := len(d.strings)
	d.strings = slices.Grow(d.strings, len(d.quoted))
	escapes, ok := unescape(d.strings[start:start+len(d.quoted)], d.quoted[1:], size)
	if ok {
		d.strings = d.strings[:start+size-escapes]
	}
	return view(d.strings[start:]), ok
}

var escaped = [256]byte{'n': '\n', 't': '\t', 'r': '\r', '"': '"', '\\': '\\', '/': '/'}

// unescape decodes size bytes, and counts their escapes. Both slices have two blocks to spare, and no backslash is in those of src.
func unescape(dst, src []byte, size int) (escapes int, ok bool) {
	for at := 0; at < size; {
		next := at + block
		*(*[block]byte)(dst[at-escapes:]) = [block]byte(src[at:])
		for found := backslashes((*[block]byte)(src[at:])); found != 0; escapes++ {
			i := bits.TrailingZeros64(found)
			from, to := (*[block + 2]byte)(src[at+i:]), (*[block + 1]byte)(dst[at+i-escapes:])
			if to[0] = escaped[from[1]]; to[0] == 0 {
				return 0, false
			}
			*(*[block]byte)(to[1:]) = [block]byte(from[2:]) // a copy of fixed size needs no call and no branch
			found, next = found&^(3<<i), max(next, at+i+2)
		}
		at = next
	}
	return escapes, true
}

// backslashes sets a bit for each.
func backslashes(text *[block]byte) (found uint64) {
	const ones, lows, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	for at := block - 8; at >= 0; at -= 8 {
		x := binary.LittleEndian.Uint64(text[at:]) ^ '\\'*ones
		found = found<<8 | ^(x&lows+lows|x|lows)*gather>>56
	}
	return found
}
