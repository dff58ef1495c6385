// Package pi adapts the pi coding agent, checked against 1.11.0.
//
// A session is ~/.pi/agent/sessions/--<folder>--/<time>_<id>.jsonl; a session
// folder that was set by the user has no per-folder level. After the header the
// lines form a tree whose leaf is the last line. Version 1 lines have no ids.
//
//	{"type":"session","version":3,"id":"…","timestamp":"…","cwd":"/app"}
//	{"type":"message","id":"a1","parentId":null,"timestamp":"…","message":{"role":"user","content":"hi"}}
package pi

import (
	"cmp"
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/osenv"
	"skein/internal/parallel"
	"skein/internal/session"
)

// Harness is pi.
type Harness struct{}

// Info implements harness.Harness.
func (Harness) Info() harness.Info {
	return harness.Info{Name: "pi", Program: "pi", Title: "pi", Decoder: 3, ReusesIDs: true}
}

// Roots implements harness.Harness. A project's own setting applies only there,
// so it adds to the store of every other folder.
func (Harness) Roots(env osenv.Env) []string {
	if dir := env.Get("PI_CODING_AGENT_SESSION_DIR"); dir != "" {
		return []string{env.Abs(dir)}
	}
	agent := agentDir(env)
	roots := []string{env.Abs(cmp.Or(readSettings(agent).SessionDir, filepath.Join(agent, "sessions")))}
	if dir := readSettings(env.Abs(".pi")).SessionDir; dir != "" {
		roots = append([]string{env.Abs(dir)}, roots...)
	}
	return roots
}

func agentDir(env osenv.Env) string { return env.Path("PI_CODING_AGENT_DIR", "~/.pi/agent") }

// settings is what skein needs of a folder's settings.json.
type settings struct{ SessionDir, DefaultProvider, DefaultModel string }

func readSettings(dir string) (s settings) {
	decode.Settings(&s, filepath.Join(dir, "settings.json"))
	return s
}

// Discover implements harness.Harness.
func (Harness) Discover(scan *harness.Scan) {
	top := scan.List(scan.Root)
	scan.AddFiles(top.Files, ".jsonl", nil)
	scan.AddStrays(top.Files)
	parallel.Each(top.Dirs, func(_ int, folder string) {
		listing := scan.ListSessions(folder)
		scan.AddFiles(listing.Files, ".jsonl", nil)
		scan.AddStrays(listing.Files)
		scan.AddStrayFolders(listing)
	})
}

// Read implements harness.Harness.
func (Harness) Read(source *harness.Source, request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	return decode.File(source, request, yield, transcript{filepath.Base(source.Path)}.line)
}

// Files implements harness.Keeper.
func (Harness) Files(source *harness.Source) []string { return []string{source.Path} }
