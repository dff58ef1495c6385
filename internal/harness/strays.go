package harness

import (
	"path/filepath"
	"slices"
	"strings"

	"skein/internal/dirscan"
)

// idLength is that of the shortest name that a CLI gives a transcript. It tells one from a tool's or a person's own files.
const idLength = 32

// AddStray records a file that is in no answer, if its name is one that a later release might give a transcript.
func (s *Scan) AddStray(file dirscan.File) {
	switch filepath.Ext(file.Name) {
	case ".jsonl", ".ndjson", ".zst", ".zstd", ".gz", ".br", ".xz", ".lz4", ".db", ".sqlite", ".pb", ".cbor", ".msgpack":
		s.mu.Lock()
		defer s.mu.Unlock()
		s.Strays = append(s.Strays, file.Path)
	}
}

// AddStrays does that for the files that are named like a session and are not JSON lines.
func (s *Scan) AddStrays(files []dirscan.File) {
	for _, file := range files {
		if len(file.Name) > idLength && !strings.HasSuffix(file.Name, ".jsonl") {
			s.AddStray(file)
		}
	}
}

// AddStrayFolders looks for a transcript in each folder that is named like a session and belongs to none of the
// listing's files. Most are what a deleted or moved session left behind, and hold side files of many kinds.
func (s *Scan) AddStrayFolders(listing dirscan.Listing) {
	if len(listing.Dirs) == 0 {
		return
	}
	stems := make(map[string]bool, len(listing.Files))
	for _, file := range listing.Files {
		stems[strings.TrimSuffix(file.Name, ".jsonl")] = true
	}
	for _, dir := range listing.Dirs {
		id := filepath.Base(dir)
		if len(id) < idLength || stems[id] {
			continue
		}
		inside, _ := dirscan.List(dir, func(name string) bool {
			stem, _, _ := strings.Cut(name, ".")
			return slices.Contains([]string{id, "main", "session", "transcript", "conversation", "messages", "events"}, stem)
		})
		for _, file := range inside.Files {
			s.AddStray(file)
		}
	}
}
