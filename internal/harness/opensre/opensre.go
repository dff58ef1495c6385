// Package opensre adapts OpenSRE. It follows the format in OpenSRE's source and
// has not been run against the program.
//
// A session is $OPENSRE_HOME/sessions/<id>.jsonl: a header, then a tree of
// entries. Each turn opens with a turn_stub, and its messages may follow only
// when the session closes. A headless run writes no stub, and its messages after
// its calls, so there the first call's tool_intent opens the turn. Trace spans and
// sidecars, among them the agent's tool calls, stand outside the tree.
//
//	{"type":"session","version":2,"id":"…","created_at":"…","cwd":"/app"}
//	{"id":"a2","parent_id":"a1","timestamp":"…","type":"message","role":"user","content":"hi"}
package opensre

import (
	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/osenv"
	"skein/internal/session"
)

const (
	rootVariable = "OPENSRE_HOME"
	defaultRoot  = "~/.opensre"
)

// Harness is OpenSRE.
type Harness struct{}

// Info implements harness.Harness.
func (Harness) Info() harness.Info {
	return harness.Info{Name: "opensre", Program: "opensre", Title: "OpenSRE", Decoder: 4}
}

// Roots implements harness.Harness.
func (Harness) Roots(env osenv.Env) []string { return []string{env.Path(rootVariable, defaultRoot)} }

// Discover implements harness.Harness.
func (Harness) Discover(scan *harness.Scan) {
	listing := scan.ListSessions(dirscan.Join(scan.Root, "sessions"))
	scan.AddFiles(listing.Files, ".jsonl", func(stem string, source *harness.Source) { source.ID = stem })
	scan.AddStrays(listing.Files)
	scan.AddStrayFolders(listing)
}

// Read implements harness.Harness.
func (Harness) Read(source *harness.Source, request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	return decode.File(source, request, yield, line)
}

// Files implements harness.Keeper.
func (Harness) Files(source *harness.Source) []string { return []string{source.Path} }
