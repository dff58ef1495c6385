// Package gemini adapts Gemini CLI, checked against 0.72.0.
//
// A session is ~/.gemini/tmp/<project>/chats/session-<time>-<id prefix>.jsonl,
// a change log: a header, then messages that replace earlier ones of the same
// id, and $set, $rewindTo and $patch lines. Older ones are one .json document.
// Subagents write to chats/<parent id>/. No record holds the folder: that is in
// <project>/.project_root or projects.json, or is known only by its hash.
//
//	{"sessionId":"…","projectHash":"…","startTime":"…","kind":"main"}
//	{"id":"m1","timestamp":"…","type":"user","content":[{"text":"hi"}]}
package gemini

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/osenv"
	"skein/internal/session"
)

const (
	homeVariable = "GEMINI_CLI_HOME"
	markerFile   = ".project_root"
)

// Harness is Gemini CLI.
type Harness struct{}

// Info implements harness.Harness.
func (Harness) Info() harness.Info {
	return harness.Info{Name: "gemini", Program: "gemini", Title: "Gemini CLI", Decoder: 5}
}

// Roots implements harness.Harness.
func (Harness) Roots(env osenv.Env) []string {
	home := env.Own().Path(homeVariable, "~") // an equipped Gemini's home links to the person's
	roots := []string{filepath.Join(home, ".gemini")}
	if runtime.GOOS == "darwin" { // where it writes under the macOS sandbox
		roots = append(roots, filepath.Join(home, ".cache", ".gemini"))
	}
	return roots
}

// Discover implements harness.Harness.
func (Harness) Discover(scan *harness.Scan) {
	registered := sync.OnceValue(func() map[string]string { return registeredFolders(scan.Root) })
	for _, project := range scan.List(dirscan.Join(scan.Root, "tmp")).Dirs {
		chats := scan.ListSessions(dirscan.Join(project, "chats"))
		if len(chats.Files) == 0 {
			continue
		}
		folder := markedFolder(project)
		if folder == "" {
			folder = registered()[filepath.Base(project)]
		}
		add := func(files []dirscan.File, owner string) {
			for _, suffix := range [...]string{".jsonl", ".json"} {
				scan.AddFiles(files, suffix, func(_ string, source *harness.Source) {
					source.CWD, source.Owner, source.Superseded = folder, owner, suffix == ".json"
				})
			}
		}
		add(chats.Files, "")
		scan.AddStrays(chats.Files)
		for _, subagents := range chats.Dirs {
			add(scan.ListSessions(subagents).Files, filepath.Base(subagents))
		}
	}
}

// markedFolder returns the working directory that a project folder says it stands for, or "".
func markedFolder(project string) string {
	marked, _ := os.ReadFile(dirscan.Join(project, markerFile))
	return strings.Trim(string(marked), "\uFEFF\r\n")
}

// registeredFolders maps the names of project folders, slugs and hashes alike, to what they stand for.
func registeredFolders(root string) map[string]string {
	var registry struct{ Projects map[string]string }
	decode.Settings(&registry, dirscan.Join(root, "projects.json"))
	folders := map[string]string{}
	for folder, slug := range registry.Projects {
		folders[slug], folders[session.FolderHash(folder)] = folder, folder
	}
	return folders
}

// Read implements harness.Harness.
func (Harness) Read(source *harness.Source, request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	if strings.HasSuffix(source.Path, ".jsonl") {
		return decode.File(source, request, yield, line)
	}
	return decode.Run(request, yield, func(d *decode.Decoder) error {
		doc, err := d.Document(source.Path)
		if doc == nil {
			return err
		}
		if metadata(d, doc); !doc.Exists("messages") {
			d.Facts.Unknown = "a Gemini CLI document without messages"
			d.Emit()
		}
		for v := range d.Items(doc.GetArray("messages")) {
			message(d, v)
		}
		return nil
	})
}
