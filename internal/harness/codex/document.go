package codex

import (
	"slices"
	"strings"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// addDocuments finds the sessions of the first releases: sessions/rollout-<date>-<id>.json,
// one document of bare items. They record no folder, and Codex no longer opens them.
func addDocuments(scan *harness.Scan, files []dirscan.File) {
	files = slices.DeleteFunc(slices.Clone(files), func(file dirscan.File) bool { return !strings.HasPrefix(file.Name, "rollout-") })
	scan.AddFiles(files, ".json", func(_ string, source *harness.Source) { source.Superseded = true })
}

func document(d *decode.Decoder, path string) error {
	doc, err := d.Document(path)
	if doc == nil {
		return err
	}
	id, started := decode.Str(doc, "session", "id"), decode.Time(doc, "session", "timestamp")
	if d.Facts = (session.Facts{ID: id, Started: started}); !doc.Exists("items") {
		d.Facts.Unknown = "a Codex document without items"
	}
	d.Emit()
	for v := range d.Items(doc.GetArray("items")) {
		item(d, v, true)
		d.ID, d.Time = d.MintID(id, uint64(d.At())), started
		d.Emit()
	}
	return nil
}
