// Package words defines what "the same text" means to a search, and cuts text into words.
//
// Folded text has lost its case and accents. A word is a run of letters and digits
// in it, except in scripts that are written without spaces, where each character is one.
package words

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/unicode/norm"
)

// Masks for working on eight bytes at once.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// Fold appends the folded form of text to dst.
func Fold(dst []byte, text string) []byte {
	src := unsafe.Slice(unsafe.StringData(text), len(text))
	for len(src) > 0 {
		dst = slices.Grow(dst, len(src))
		i := lowerASCII(dst[len(dst):len(dst)+len(src)], src, (0x80-'A')*ones, (0x7f-'Z')*ones, highs)
		dst, src = dst[:len(dst)+i], src[i:]
		for i = 0; i < len(src) && (i < 8 || src[i] >= utf8.RuneSelf); {
			r, size := utf8.DecodeRune(src[i:])
			dst, i = foldRune(dst, r, src[i:i+size]), i+size
		}
		src = src[i:]
	}
	return dst
}

// lowerASCII folds src into out up to the last few bytes, or until shortly before one that is not ASCII.
// Like mark, it is given its constants.
//
//go:noinline
func lowerASCII(out, src []byte, pastAt, pastZ, highs uint64) (done int) {
	eight := func(to, from []byte) uint64 {
		x := binary.LittleEndian.Uint64(from)
		binary.LittleEndian.PutUint64(to, x|((x+pastAt)^(x+pastZ))&highs>>2)
		return x
	}
	for ; done+32 <= len(src); done += 32 {
		to, from := out[done:done+32:done+32], src[done:done+32:done+32]
		if (eight(to, from)|eight(to[8:], from[8:])|eight(to[16:], from[16:])|eight(to[24:], from[24:]))&highs != 0 {
			break
		}
	}
	for done+8 <= len(src) && eight(out[done:], src[done:])&highs == 0 {
		done += 8
	}
	return done
}

func foldRune(dst []byte, r rune, encoded []byte) []byte {
	switch {
	case r < utf8.RuneSelf:
		return append(dst, byte(unicode.ToLower(r)))
	case isAccent(r):
		return dst
	case r >= 0x3040 && r <= 0xD7A3 && !endsSyllable(r): // kana and Hangul would come apart into other letters
		return append(dst, encoded...)
	}
	if decomposed := norm.NFKD.Properties(encoded).Decomposition(); decomposed != nil {
		for _, part := range string(decomposed) {
			dst = appendLetter(dst, part)
		}
		return dst
	}
	return appendLetter(dst, r)
}

func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36f }

// appendLetter also folds the letters that Unicode does not take apart, but people type as plain ones.
func appendLetter(dst []byte, r rune) []byte {
	switch r = unicode.ToLower(r); r {
	case 'ß':
		return append(dst, "ss"...)
	case 'æ':
		return append(dst, "ae"...)
	case 'œ':
		return append(dst, "oe"...)
	case 'ø':
		r = 'o'
	case 'ł':
		r = 'l'
	case 'đ':
		r = 'd'
	case 'ı':
		r = 'i'
	case 'ς':
		r = 'σ'
	case '‘', '’':
		r = '\''
	case '\u0085', '\u1680', '\u2028', '\u2029': // other spaces decompose to this one
		r = ' '
	}
	if isAccent(r) {
		return dst
	}
	dst = utf8.AppendRune(dst, r)
	if pair := len(dst) - 6; endsSyllable(r) && pair >= 0 && utf8.RuneStart(dst[pair]) {
		return append(dst[:pair], norm.NFC.Bytes(dst[pair:])...)
	}
	return dst
}

// endsSyllable recognises the parts that decomposed kana and Hangul, as in macOS's file names, are put together with.
func endsSyllable(r rune) bool { return r == 0x3099 || r == 0x309a || r >= 0x1161 && r <= 0x11c2 }

// Unfold maps ascending offsets in the folded form of text to offsets in text, in place.
func Unfold(text string, offsets []int) {
	var scratch [128]byte
	at, folded := 0, 0
	for i, offset := range offsets {
		for at < len(text) {
			size, width := 1, 1
			if text[at] >= utf8.RuneSelf {
				_, size = utf8.DecodeRuneInString(text[at:])
				before := Fold(scratch[:0], text[max(0, at-6):at]) // it may join these
				width = len(Fold(before, text[at:at+size])) - len(before)
			}
			if folded >= offset && width > 0 { // an accent stays with its letter
				break
			}
			at, folded = at+size, folded+width
		}
		offsets[i] = at
	}
}
