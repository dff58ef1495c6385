package core

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/valyala/fastjson"

	"skein/internal/redact"
)

const maskedSecret = "[REDACTED:secret]"

// Document is Text for JSON, such as a tool call's arguments. The result is valid
// JSON with its fields in the same order, or nil if there is nothing to show.
func (v View) Document(document string) json.RawMessage {
	if v.NoContent || document == "" {
		return nil
	}
	value, err := fastjson.Parse(document)
	if err != nil {
		return quote(v.Text(document))
	}
	return v.appendValue(make([]byte, 0, len(document)), "", value)
}

func (v View) appendValue(out []byte, field string, value *fastjson.Value) []byte {
	switch value.Type() {
	case fastjson.TypeObject:
		out = append(out, '{')
		value.GetObject().Visit(func(key []byte, member *fastjson.Value) {
			name := v.Text(string(key))
			out = append(append(out, quote(name)...), ':')
			if name == "value" { // {"name": "DB_PASSWORD", "value": …}
				name = string(value.GetStringBytes("name"))
			}
			out = append(v.appendValue(out, name, member), ',')
		})
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case fastjson.TypeArray:
		out = append(out, '[')
		name := field
		for _, item := range value.GetArray() {
			out, name = append(v.appendValue(out, name, item), ','), field
			if word := item.GetStringBytes(); bytes.HasPrefix(word, []byte("--")) { // ["--password", …]
				name = string(word)
			}
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case fastjson.TypeString:
		return append(out, v.maskAs(field, quote(v.Text(string(value.GetStringBytes()))))...)
	}
	literal := value.MarshalTo(nil)
	if !json.Valid(literal) { // Python writes NaN
		literal = quote(string(literal))
	}
	return append(out, v.maskAs(field, literal)...)
}

// maskAs masks a value that only the name of its field shows to be a secret.
func (v View) maskAs(field string, value []byte) []byte {
	if v.NoRedact || field == "" {
		return value
	}
	name := string(quote(field)) + ": "
	masked, _ := strings.CutPrefix(redact.Mask(name+string(value)), name)
	switch {
	case masked == string(value), masked == redact.Mask(string(value)):
		return value
	case json.Valid([]byte(masked)):
		return []byte(masked)
	}
	return quote(maskedSecret)
}

func quote(text string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return bytes.TrimSpace(out.Bytes())
}
