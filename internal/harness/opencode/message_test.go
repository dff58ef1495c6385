package opencode

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// FuzzMessage puts any text in the rows of a message, which FuzzDecoder reaches only as files.
func FuzzMessage(f *testing.F) {
	fixture, err := os.ReadFile("testdata/stores/database.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`'(\{".*?\})'`).FindAllStringSubmatch(string(fixture), -1) {
		f.Add(match[1], `{"type":"text","text":"hi"}`)
		f.Add(`{"role":"user"}`, match[1])
		f.Add(`{"role":"assistant"}`, match[1]+"\n"+match[1])
	}
	f.Fuzz(func(t *testing.T, data, parts string) {
		kinds := func(detail harness.Detail) (kinds session.Kinds) {
			m := message{id: "m1", at: 1, data: data, parts: strings.Split(parts, "\n")}
			_, _ = decode.Run(harness.Request{Detail: detail}, func(r *session.Record) bool {
				for _, block := range r.Blocks {
					if text := strings.Join(append(block.Files, block.Text, block.Input), "\n"); !utf8.ValidString(text) {
						t.Errorf("invalid UTF-8 in %q", text)
					}
				}
				kinds = r.Kinds()
				return true
			}, func(d *decode.Decoder) error { m.emit(d); return nil })
			return kinds
		}
		if outline, full := kinds(harness.Outline), kinds(harness.Full); outline != full {
			t.Errorf("an outline has the kinds %b, and the whole %b", outline, full)
		}
	})
}
