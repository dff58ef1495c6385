package codex

import (
	"strings"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// readNames reads session_index.jsonl, where the last line for an id wins.
func readNames(scan *harness.Scan) map[string]string {
	file, ok := dirscan.Stat(dirscan.Join(scan.Root, "session_index.jsonl"))
	if !ok {
		return nil
	}
	names := map[string]string{}
	index := scan.FileSource(file, "")
	_, err := decode.File(&index, harness.Request{}, func(*session.Record) bool { return true }, func(d *decode.Decoder, v *decode.Value) bool {
		names[strings.Clone(decode.Str(v, "id"))] = strings.Clone(d.Text(v, "thread_name"))
		return true
	})
	scan.Fail(err)
	return names
}
