package opencode

import (
	"cmp"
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

// folders are where a session of the releases before the database has its messages, and below parts a folder for each.
type folders struct{ messages, parts string }

// discoverStorage finds storage/session/<project>/<id>.json, and the layout before it,
// project/<project>/storage/session/info/<id>.json.
func discoverStorage(scan *harness.Scan) {
	add := func(dir string, of func(id string) folders) {
		scan.AddFiles(scan.List(dir).Files, ".json", func(id string, source *harness.Source) {
			source.ID, source.Size, source.Modified, source.Superseded, source.Private = id, 0, time.Time{}, true, of(id)
			if messages, err := os.Stat(of(id).messages); err == nil {
				source.Stamp = dirscan.Mix(source.Stamp, uint64(messages.ModTime().UnixNano()))
			}
		})
	}
	storage := dirscan.Join(scan.Root, "storage")
	for _, project := range scan.List(dirscan.Join(storage, "session")).Dirs {
		add(project, func(id string) folders {
			return folders{filepath.Join(storage, "message", id), filepath.Join(storage, "part")}
		})
	}
	for _, project := range scan.List(dirscan.Join(scan.Root, "project")).Dirs {
		dir := filepath.Join(project, "storage", "session")
		add(filepath.Join(dir, "info"), func(id string) folders {
			return folders{filepath.Join(dir, "message", id), filepath.Join(dir, "part", id)}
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
	in, _ := source.Private.(folders)
	for i, m := range storedMessages(d, in.messages) {
		if m.at = session.Locator(i + 1); !d.Covers(m.at) {
			continue
		}
		for _, part := range documents(filepath.Join(in.parts, m.id)) {
			m.parts = append(m.parts, contents(d, part))
		}
		m.emit(d)
	}
	undo(d, revert)
	return nil
}

// storedMessages reads a folder of messages without their parts, in the database's order: by time, then by id.
func storedMessages(d *decode.Decoder, dir string) (messages []message) {
	var last int64 // a damaged message stays behind the one before it
	for _, file := range documents(dir) {
		m := message{id: strings.TrimSuffix(file.Name, ".json"), data: contents(d, file)}
		last = cmp.Or(d.ParseNested(m.data).GetInt64("time", "created"), last, file.Modified/1e6)
		m.created = last
		messages = append(messages, m)
	}
	slices.SortStableFunc(messages, func(a, b message) int { return cmp.Compare(a.created, b.created) })
	return messages
}

// documents lists a folder's JSON files in the order of their ids.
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
	return strings.TrimPrefix(string(data), "\uFEFF")
}
