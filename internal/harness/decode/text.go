package decode

import (
	"bytes"
	"encoding/hex"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/valyala/fastjson"

	"skein/internal/dirscan"
	"skein/internal/redact"
)

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Str returns a string field as it was stored. Use it for ids and names of types;
// text that people read goes through the Decoder.
func Str(v *Value, keys ...string) string { return view(v.GetStringBytes(keys...)) }

// Text returns a string field as valid UTF-8.
func (d *Decoder) Text(v *Value, keys ...string) string {
	v = v.Get(keys...)
	text, ok := d.unescaped(v)
	if !ok {
		text = Str(v)
	}
	if strings.Contains(text, `\ud`) || strings.Contains(text, `\uD`) {
		text = d.replaceLoneSurrogates(text)
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	return text
}

var surrogateEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\u[dD][89a-fA-F][0-9a-fA-F]{2}`) })

// replaceLoneSurrogates mends what the parser leaves as an escape. Text that
// really spells one out has its backslash doubled in the raw JSON.
func (d *Decoder) replaceLoneSurrogates(text string) string {
	spelledOut := map[string]bool{}
	return surrogateEscape().ReplaceAllStringFunc(text, func(escape string) string {
		spelled, seen := spelledOut[escape]
		if !seen {
			for rest, found := d.raw, true; found && !spelled; {
				var before []byte
				before, rest, found = bytes.Cut(rest, []byte(escape))
				spelled = found && (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 1
			}
			spelledOut[escape] = spelled
		}
		if spelled {
			return escape
		}
		return "\uFFFD"
	})
}

// Content returns the text of a string, of a list of parts that have a "text"
// field, or of any other value.
func (d *Decoder) Content(v *Value) string {
	parts := v.GetArray()
	if parts == nil {
		return d.Values(v)
	}
	if len(parts) == 1 && parts[0].Exists("text") {
		return d.Text(parts[0], "text")
	}
	start := len(d.text)
	for _, part := range parts {
		if part.Exists("text") {
			d.appendLine(start, d.Text(part, "text"))
		} else {
			d.appendLine(start, d.Text(part))
		}
	}
	return view(d.text[start:])
}

// Values returns the strings and numbers inside v, a line each. A secret keeps
// its field's name where nothing else would tell it from other text.
func (d *Decoder) Values(v *Value) string {
	if text := d.Text(v); text != "" || v == nil {
		return text
	}
	start := len(d.text)
	d.appendValues(start, v)
	return view(d.text[start:])
}

func (d *Decoder) appendValues(start int, v *Value) {
	switch v.Type() {
	case fastjson.TypeObject:
		v.GetObject().Visit(func(name []byte, field *Value) { d.appendValue(start, view(name), field) })
	case fastjson.TypeArray:
		for _, item := range v.GetArray() {
			d.appendValue(start, "", item)
		}
	case fastjson.TypeNumber:
		d.appendLine(start, v.String())
	}
}

func (d *Decoder) appendValue(start int, name string, v *Value) {
	if text := d.Text(v); text != "" { // before Type, which would unescape it more slowly
		d.appendLine(start, redact.Named(name, text))
	} else {
		d.appendValues(start, v)
	}
}

func (d *Decoder) appendLine(start int, line string) {
	if line != "" && len(d.text) > start {
		d.text = append(d.text, '\n')
	}
	d.text = append(d.text, line...)
}

// Lines joins the texts that are not empty, a line each.
func (d *Decoder) Lines(texts ...string) string {
	start := len(d.text)
	for _, text := range texts {
		d.appendLine(start, text)
	}
	return view(d.text[start:])
}

// JSON returns v as JSON text.
func (d *Decoder) JSON(v *Value) string {
	start := len(d.text)
	d.text = v.MarshalTo(d.text)
	return strings.ToValidUTF8(view(d.text[start:]), "\uFFFD")
}

// MintID makes a stable id for an entry that its store gives none, from a name
// for its file and its position there.
func (d *Decoder) MintID(file string, position uint64) string {
	sum := dirscan.Mix(xxhash.Sum64String(file)+d.glued, position)
	start := len(d.text)
	d.text = hex.AppendEncode(d.text, []byte{byte(sum), byte(sum >> 8), byte(sum >> 16), byte(sum >> 24), byte(sum >> 32), byte(sum >> 40)})
	return view(d.text[start:])
}

// Between returns the text inside the first <tag> element.
func Between(text, tag string) (string, bool) {
	_, rest, found := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inside), found
}

// Opens reports whether text starts with one of the prefixes, white space aside.
func Opens(text string, prefixes ...string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// StripLeading removes the named elements from the start of text, where
// harnesses and editors put context before what a person typed.
func StripLeading(text string, tags ...string) string {
	for {
		trimmed := strings.TrimLeft(text, " \t\r\n")
		rest, found := "", false
		for _, tag := range tags {
			if strings.HasPrefix(trimmed, "<") && Opens(trimmed[1:], tag+">", tag+" ") {
				if _, rest, found = strings.Cut(trimmed, "</"+tag+">"); found {
					break
				}
			}
		}
		if !found {
			return text
		}
		text = strings.TrimLeft(rest, " \t\r\n")
	}
}

// Paths lists the path of an edit, if it has one.
func Paths(path string) []string {
	if path == "" {
		return nil
	}
	return []string{path}
}

// PatchedFiles lists the files that a patch in the apply_patch format changes.
func PatchedFiles(patch string) (files []string) {
	for line := range strings.SplitSeq(patch, "\n*** ") {
		line, _, _ = strings.Cut(line, "\n")
		switch action, path, _ := strings.Cut(line, ": "); action {
		case "Add File", "Update File", "Delete File", "Move to":
			files = append(files, strings.TrimSpace(path))
		}
	}
	return files
}
