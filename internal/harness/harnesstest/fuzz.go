package harnesstest

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/proc"
	"skein/internal/session"
	"skein/internal/transcript"
)

// Fuzz puts any bytes in the place of each JSON file of a harness's fixtures. What it makes of them
// must be valid UTF-8, and the same however it is read.
func Fuzz(f *testing.F, h harness.Harness) {
	type place struct {
		dir, name string
		original  []byte
	}
	var places []place
	var lines [][]byte
	for _, fixture := range fixtures(f) {
		home := NewHome(f)
		for _, file := range home.Unpack(fixture).Files {
			if strings.Contains(file.Name, ".json") && !strings.HasSuffix(file.Name, "settings.json") {
				f.Add(uint8(len(places)), file.Data, []byte{})
				f.Add(uint8(len(places)), file.Data, []byte{0, 3, 2, 1, 9, 4, 2, 1, 0})
				places, lines = append(places, place{home.Dir, file.Name, file.Data}), slices.AppendSeq(lines, bytes.Lines(file.Data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, index uint8, data, edits []byte) {
		at := places[int(index)%len(places)]
		home := Home{t, at.dir}
		for edit := range slices.Chunk(edits[:min(len(edits)/3, 32)*3], 3) {
			data = edited(data, lines, edit[0], int(edit[1]), int(edit[2]))
		}
		defer func() {
			if home.Write(at.name, string(at.original)); t.Failed() {
				t.Logf("%s:\n%s", at.name, data)
			}
		}()
		for _, source := range home.sourcesOf(h, home.Write(at.name, string(data))) {
			checkAnyContents(home, &catalog.Transcript{Harness: h, Source: &source}, len(data))
		}
	})
}

// edited makes a change that leaves the JSON valid, as a change of bytes seldom does:
// it adds one of the fixtures' lines, gives a field a value of another shape, or drops a line.
func edited(data []byte, known [][]byte, how byte, where, what int) []byte {
	if how%3 == 1 {
		shapes := [...]string{`null`, `true`, `-1`, `1e99`, `""`, `"\ud800"`, "\"\xff\"", `[]`, `[null]`, `["a",{"text":"b"}]`, `{}`}
		pieces := bytes.SplitAfter(data, []byte(`":`))
		where = (where + int(how)<<8) % len(pieces)
		return bytes.Join(slices.Insert(pieces, where+1, []byte(shapes[what%len(shapes)]+`,"was":`)), nil)
	}
	lines := bytes.SplitAfter(data, []byte("\n"))
	if where %= len(lines); how%3 == 0 {
		return bytes.Join(slices.Insert(lines, where, known[what%len(known)]), nil)
	}
	return bytes.Join(slices.Delete(lines, where, where+1), nil)
}

// sourcesOf returns the source that a file is, or all of them if it is only part of one.
// It opens no catalogue, which would take longer than the checks do.
func (h Home) sourcesOf(of harness.Harness, path string) (sources []harness.Source) {
	for _, root := range of.Roots(h.Env()) {
		scan := harness.Scan{Root: root, System: proc.NewTable()}
		scan.Remember = func(_ uint64, compute func() ([]byte, error)) ([]byte, error) { return compute() }
		of.Discover(&scan)
		sources = append(sources, slices.Concat(scan.Batches...)...)
	}
	if i := slices.IndexFunc(sources, func(s harness.Source) bool { return s.Path == path }); i >= 0 {
		return sources[i : i+1]
	}
	return sources
}

func checkAnyContents(home Home, t *catalog.Transcript, pick int) {
	records := home.Records(t, harness.Request{Detail: harness.Full})
	for _, r := range records {
		texts := []string{r.Facts.Name, r.Facts.Title, r.Facts.Subject, r.Facts.CWD, r.Facts.StartCWD, r.Facts.Branch, r.Facts.Unknown}
		for _, block := range r.Blocks {
			texts = append(append(texts, block.Text, block.Input), block.Files...)
		}
		if text := strings.Join(texts, "\n"); !utf8.ValidString(text) {
			home.Errorf("invalid UTF-8 in %q", text)
		}
	}
	if entries := onlyEntries(records); len(entries) > 0 {
		checkCursor(home, t, entries, pick%len(entries))
	}
	// The edited files may differ: an outline looks for an edit's failure only where a CLI writes it.
	checkDetails(home, t, func(fold *session.Fold) []any {
		summary, detail := fold.Result()
		return []any{summary, detail.Recent, detail.Abandoned, fold.Tree.Active()}
	}, harness.Text)

	shape, _, err := transcript.Head(t, math.MaxInt)
	home.Check(err)
	_, err = shape.Load(transcript.Nodes(shape.Active), harness.Speech)
	home.Check(err)
}
