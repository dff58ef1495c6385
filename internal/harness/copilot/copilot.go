// Package copilot adapts GitHub Copilot CLI, checked against 1.0.102.
//
// A session is the folder $COPILOT_HOME/session-state/<id>/, with its transcript
// in events.jsonl and its name in workspace.yaml. A rewind replaces the transcript.
//
//	{"type":"user.message","id":"U2","parentId":"U1","timestamp":"…","data":{"content":"hi"}}
//
// Older generations are a flat session-state/<id>.jsonl and, before that, one
// document in history-session-state/. Copilot resumes neither.
package copilot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/osenv"
	"skein/internal/parallel"
	"skein/internal/session"
)

const (
	rootVariable  = "COPILOT_HOME"
	defaultRoot   = "~/.copilot"
	stateFolder   = "session-state"
	eventsFile    = "events.jsonl"
	workspaceFile = "workspace.yaml"
)

// Harness is GitHub Copilot CLI.
type Harness struct{}

// Info implements harness.Harness.
func (Harness) Info() harness.Info {
	return harness.Info{Name: "copilot", Program: "copilot", Title: "Copilot CLI", Decoder: 5}
}

// Roots implements harness.Harness.
func (Harness) Roots(env osenv.Env) []string { return []string{env.Path(rootVariable, defaultRoot)} }

// Discover implements harness.Harness.
func (Harness) Discover(scan *harness.Scan) {
	state := scan.ListSessions(dirscan.Join(scan.Root, stateFolder))
	sources := make([]harness.Source, len(state.Dirs))
	parallel.Each(state.Dirs, func(i int, folder string) {
		listing := scan.ListSome(folder, func(name string) bool {
			return strings.HasPrefix(name, "events.") || name == workspaceFile || isHoldFile(name)
		})
		var source harness.Source
		var workspace uint64
		for _, file := range listing.Files {
			switch {
			case file.Name == eventsFile:
				source = scan.FileSource(file, filepath.Base(folder))
			case file.Name == workspaceFile:
				workspace = file.Stamp()
			case isHoldFile(file.Name):
				scan.AddLock(file, filepath.Base(folder))
			default:
				scan.AddStray(file)
			}
		}
		source.Stamp = dirscan.Mix(source.Stamp, workspace)
		sources[i] = source
	})
	scan.Add(slices.DeleteFunc(sources, func(s harness.Source) bool { return s.Path == "" })...)
	scan.AddStrays(state.Files)
	scan.AddFiles(state.Files, ".jsonl", func(stem string, source *harness.Source) { source.ID, source.Superseded = stem, true })
	scan.AddFiles(scan.List(dirscan.Join(scan.Root, "history-session-state")).Files, ".json", func(_ string, source *harness.Source) { source.Superseded = true })
}

// Read implements harness.Harness.
func (Harness) Read(source *harness.Source, request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	return decode.Run(request, yield, func(d *decode.Decoder) error {
		if strings.HasSuffix(source.Path, ".json") {
			return history(d, source.Path)
		}
		if err := d.ReadLines([]decode.Part{decode.PartOf(source)}, events{source.ID}.line); err != nil {
			return err
		}
		if !d.Stopped() && request.Before == 0 && !source.Superseded {
			workspace(d, dirscan.Join(filepath.Dir(source.Path), workspaceFile))
		}
		return nil
	})
}

// workspace emits the facts that only workspace.yaml has. A rename writes no event.
func workspace(d *decode.Decoder, path string) {
	var fields struct{ Name, Summary, CWD, Branch string }
	data, err := os.ReadFile(path)
	if err != nil {
		return
	}
	if yaml.Unmarshal(data, &fields) != nil {
		d.Skip(workspaceFile, "not valid YAML")
		return
	}
	d.Facts = session.Facts{Name: fields.Name, ResetName: true, Title: fields.Summary, CWD: fields.CWD, Branch: fields.Branch}
	d.Emit()
}

// Files implements harness.Keeper.
func (Harness) Files(source *harness.Source) []string {
	if source.Superseded {
		return []string{source.Path}
	}
	return []string{source.Path, dirscan.Join(filepath.Dir(source.Path), workspaceFile)}
}
