package worktree

import (
	"os"
	"path/filepath"
	"strings"

	"skein/internal/harness"
)

// Describe returns the linked worktree that holds dir, or nil. It reads git's files, since a launch waits for it.
func Describe(dir string) *harness.Worktree {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	admin, linked := strings.CutPrefix(firstLine(dir, ".git"), "gitdir: ")
	if !linked {
		return nil
	}
	// An agent can edit its own .git file, so the repository has to name the worktree in turn.
	admin = resolve(dir, admin)
	if firstLine(admin, "commondir") == "" || resolve(admin, firstLine(admin, "gitdir")) != resolve(dir, ".git") {
		return nil
	}
	w := &harness.Worktree{Root: resolve(dir, "."), Admin: admin, Common: filepath.Dir(filepath.Dir(admin))}
	if w.Main = w.Common; filepath.Base(w.Common) == ".git" {
		w.Main = filepath.Dir(w.Common)
	}
	if branch, attached := strings.CutPrefix(firstLine(admin, "HEAD"), "ref: "); attached {
		w.Branch = branch
	}
	return w
}

func firstLine(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSuffix(line, "\r")
}

func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
