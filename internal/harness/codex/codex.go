// Package codex adapts Codex CLI, checked against 0.177.4.
//
// A session ("rollout") is $CODEX_HOME/sessions/Y/M/D/rollout-<time>-<id>.jsonl,
// perhaps compressed to .zst or moved to archived_sessions/. A rewind continues
// in a second file, …-<id>_<segment>.jsonl, and a fork holds only a reference to
// a range of its parent's file. Names are in session_index.jsonl.
//
//	{"timestamp":"…","type":"event_msg","payload":{"type":"user_message","message":"hi"}}
//
// The earliest files have the payloads alone, after a header {"id","timestamp"}.
package codex

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/osenv"
	"skein/internal/parallel"
	"skein/internal/session"
)

const (
	rootVariable = "CODEX_HOME"
	defaultRoot  = "~/.codex"
	uuidLength   = 36
)

// Harness is Codex CLI.
type Harness struct{}

// Info implements harness.Harness.
func (Harness) Info() harness.Info {
	return harness.Info{Name: "codex", Program: "codex", Title: "Codex", Decoder: 6}
}

// Roots implements harness.Harness.
func (Harness) Roots(env osenv.Env) []string { return []string{env.Path(rootVariable, defaultRoot)} }

// rollout is one file of a session.
type rollout struct {
	dirscan.File
	id       string // the session's
	segment  string // the file's own id, by which forks and rewinds refer to it
	archived bool
}

// rewind returns the id of the rewind that began the file, or "" for a session's first.
func (r *rollout) rewind() string { return strings.TrimPrefix(r.segment, r.id) }

// thread is a session's files, oldest first, with the rest of its store for finding a fork's base.
type thread struct {
	files []rollout
	store []rollout
}

// Discover implements harness.Harness.
func (Harness) Discover(scan *harness.Scan) {
	var names map[string]string
	var reading sync.WaitGroup
	reading.Go(func() { names = readNames(scan); discoverLocks(scan) })
	store := slices.Concat(append(walk(scan, "sessions", false), walk(scan, "archived_sessions", true)...)...)
	reading.Wait()

	// A session's files go by their own ids, which grow with time; the time in a name is local, and can go back.
	// Of two forms of one file the plain and unarchived one is current, so it sorts first.
	slices.SortFunc(store, func(a, b rollout) int {
		if order := strings.Compare(a.id, b.id); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.rewind(), b.rewind()), strings.Compare(a.Name, b.Name), -strings.Compare(a.Path, b.Path))
	})
	store = slices.CompactFunc(store, func(a, b rollout) bool { return a.id == b.id && a.segment == b.segment })

	sources, threads := make([]harness.Source, 0, len(store)), make([]thread, 0, len(store))
	for rest := store; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].id == rest[0].id {
			count++
		}
		threads = append(threads, thread{files: rest[:count], store: store})
		source := threads[len(threads)-1].source(scan)
		source.Title = names[rest[0].id]
		sources, rest = append(sources, source), rest[count:]
	}
	scan.Add(sources...)
}

func (t *thread) source(scan *harness.Scan) harness.Source {
	current := t.files[len(t.files)-1]
	source := scan.FileSource(current.File, "")
	source.Archived, source.Private = current.archived, t
	for _, earlier := range t.files[:len(t.files)-1] {
		source.Stamp = dirscan.Mix(source.Stamp, earlier.Stamp())
		source.Modified = session.Later(source.Modified, scan.FileSource(earlier.File, "").Modified)
	}
	return source
}

// walk goes down level by level, to a depth that a loop of links cannot pass.
func walk(scan *harness.Scan, folder string, archived bool) (found [][]rollout) {
	dirs := []string{dirscan.Join(scan.Root, folder)}
	for depth := 0; depth < 5 && len(dirs) > 0; depth++ {
		files, below := make([][]rollout, len(dirs)), make([][]string, len(dirs))
		parallel.Each(dirs, func(i int, dir string) {
			listing := scan.ListSessions(dir)
			if depth == 0 && !archived {
				addDocuments(scan, listing.Files)
			}
			below[i], files[i] = listing.Dirs, make([]rollout, 0, len(listing.Files))
			for _, file := range listing.Files {
				if id, segment, ok := parseName(file.Name); ok {
					files[i] = append(files[i], rollout{file, id, segment, archived})
				} else if strings.HasPrefix(file.Name, "rollout-") || len(file.Name) > uuidLength {
					scan.AddStray(file)
				}
			}
		})
		found, dirs = append(found, files...), slices.Concat(below...)
	}
	return found
}

func parseName(name string) (id, segment string, ok bool) {
	stem, ok := strings.CutSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl")
	if !ok || !strings.HasPrefix(stem, "rollout-") {
		return "", "", false
	}
	stem, segment, _ = strings.Cut(stem, "_")
	id = stem[max(0, len(stem)-uuidLength):]
	return id, cmp.Or(segment, id), true
}

// Files implements harness.Keeper.
func (Harness) Files(source *harness.Source) []string {
	files := []string{source.Path}
	if t, ok := source.Private.(*thread); ok {
		for _, earlier := range t.files[:len(t.files)-1] {
			files = append(files, earlier.Path)
		}
	}
	return files
}
