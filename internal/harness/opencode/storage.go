package opencode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// discoverStorage finds the sessions of the releases before the database:
// storage/session/<project>/<id>.json, with storage/message/<id>/ and storage/part/<message id>/.
func discoverStorage(scan *harness.Scan) {
	storage := dirscan.Join(scan.Root, "storage")
	for _, project := range scan.List(dirscan.Join(storage, "session")).Dirs {
		scan.AddFiles(scan.List(project).Files, ".json", func(id string, source *harness.Source) {
			source.ID, source.Size, source.Modified, source.Superseded = id, 0, time.Time{}, true
			if messages, err := os.Stat(filepath.Join(storage, "message", id)); err == nil {
				source.Stamp = dirscan.Mix(source.Stamp, uint64(messages.ModTime().UnixNano()))
			}
		})
	}
}

func readStorage(d *decode.Decoder, source *harness.Source) error {
	doc, err := d.Document(source.Path)
	if doc == nil {
		return err
	}
	revert := strings.Clone(decode.Str(doc, "revert", "messageID"))
	d.Facts = row{
		id: source.ID, title: d.Text(doc, "title"), directory: d.Text(doc, "directory"), parent: decode.Str(doc, "parentID"),
		created: doc.GetInt64("time", "created"), archived: doc.GetInt64("time", "archived"),
	}.facts()
	d.Emit()
	storage := dirscan.Join(source.Root, "storage")
	for i, file := range documents(filepath.Join(storage, "message", source.ID)) {
		m := message{id: strings.TrimSuffix(file.Name, ".json"), at: session.Locator(i + 1), created: file.Modified / 1e6}
		if !d.Covers(m.at) {
			continue
		}
		m.data = contents(d, file)
		for _, part := range documents(filepath.Join(storage, "part", m.id)) {
			m.parts = append(m.parts, contents(d, part))
		}
		m.emit(d)
	}
	undo(d, revert)
	return nil
}

// documents lists a folder's JSON files in the order of their ids, which is the order of writing.
func documents(dir string) []dirscan.File {
	listing, _ := dirscan.List(dir, func(name string) bool { return strings.HasSuffix(name, ".json") })
	slices.SortFunc(listing.Files, func(a, b dirscan.File) int { return strings.Compare(a.Name, b.Name) })
	return listing.Files
}

func contents(d *decode.Decoder, file dirscan.File) string {
	data, err := os.ReadFile(file.Path)
	if err != nil {
		d.Skip(file.Name, err.Error())
		return "{}"
	}
	return string(data)
}
