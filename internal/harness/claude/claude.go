// Package claude adapts Claude Code, checked against 2.1.358.
//
// A session is $CLAUDE_CONFIG_DIR/projects/<folder>/<id>.jsonl. The folder's name
// is a lossy form of the working directory, so that is read from the records.
// Subagents write below <folder>/<id>/subagents/, or in older versions to
// <folder>/agent-<n>.jsonl. A transcript that Claude Code set aside instead of
// overwriting it is <id>.orphaned-<time>-<n>.jsonl. Records with a uuid form a tree:
//
//	{"type":"user","uuid":"U2","parentUuid":"U1","timestamp":"…","cwd":"/app","message":{"role":"user","content":"hi"}}
package claude

import (
	"path/filepath"
	"strings"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/osenv"
	"skein/internal/parallel"
	"skein/internal/session"
)

const (
	rootVariable = "CLAUDE_CONFIG_DIR"
	defaultRoot  = "~/.claude"
)

// Harness is Claude Code.
type Harness struct{}

// Info implements harness.Harness.
func (Harness) Info() harness.Info {
	return harness.Info{Name: "claude-code", Program: "claude", Title: "Claude Code", Decoder: 9}
}

// Roots implements harness.Harness.
func (Harness) Roots(env osenv.Env) []string { return []string{env.Path(rootVariable, defaultRoot)} }

// Discover implements harness.Harness.
func (Harness) Discover(scan *harness.Scan) {
	scan.Expect(dirscan.Join(scan.Root, "sessions"))
	parallel.Each(scan.List(dirscan.Join(scan.Root, "projects")).Dirs, func(_ int, folder string) {
		listing := scan.ListSessions(folder)
		scan.AddFiles(listing.Files, ".jsonl", func(stem string, source *harness.Source) {
			source.ID, _, source.Superseded = strings.Cut(stem, ".orphaned-")
		})
		scan.AddStrays(listing.Files)
		scan.AddStrayFolders(listing)
		for _, beside := range listing.Dirs {
			addSubagents(scan, dirscan.Join(beside, "subagents"), filepath.Base(beside), 3)
		}
	})
}

// addSubagents also looks in subfolders, where workflows keep their agents.
func addSubagents(scan *harness.Scan, dir, owner string, depth int) {
	listing := scan.ListSessions(dir)
	var transcripts []dirscan.File
	for _, file := range listing.Files {
		if isSubagent(file.Name) {
			transcripts = append(transcripts, file)
		}
	}
	scan.AddFiles(transcripts, ".jsonl", func(stem string, source *harness.Source) { source.ID, source.Owner = stem, owner })
	for _, below := range listing.Dirs {
		if depth > 0 && filepath.Base(below) != "model-calls" {
			addSubagents(scan, below, owner, depth-1)
		}
	}
}

func isSubagent(name string) bool { return strings.HasPrefix(name, "agent-") }

// Read implements harness.Harness.
func (Harness) Read(source *harness.Source, request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	return decode.File(source, siftSpilled(request), yield, transcript{id: source.ID, path: source.Path, helper: isSubagent(source.ID)}.line)
}
