package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"skein/internal/harness"
	"skein/internal/osenv"
)

// Describe returns the linked worktree that holds dir, or nil. It reads git's files, since a launch waits for it.
func Describe(dir string) *harness.Worktree {
	top, admin := locate(dir)
	// An agent can edit its own .git file, so the repository has to name the worktree in turn.
	if admin == "" || firstLine(admin, "commondir") == "" || resolve(admin, firstLine(admin, "gitdir")) != resolve(top, ".git") {
		return nil
	}
	w := &harness.Worktree{Root: resolve(top, "."), Admin: admin, Common: filepath.Dir(filepath.Dir(admin))}
	if w.Main = w.Common; filepath.Base(w.Common) == ".git" {
		w.Main = filepath.Dir(w.Common)
	}
	if branch, attached := strings.CutPrefix(firstLine(admin, "HEAD"), "ref: "); attached {
		w.Branch = branch
	}
	return w
}

// BranchAt returns the branch that is checked out in a folder, or "". It reads git's
// files if it can, since a list of agents should not wait for a process for each.
func BranchAt(env osenv.Env, dir string) string {
	const reftable = ".invalid" // what HEAD says where the real one is in a binary table
	_, admin := locate(dir)
	if admin == "" {
		return ""
	}
	switch branch, attached := strings.CutPrefix(firstLine(admin, "HEAD"), "ref: refs/heads/"); {
	case !attached:
		return ""
	case branch == reftable:
		return At(env, dir).Branch(context.Background())
	default:
		return branch
	}
}

// locate returns the top of the checkout that holds a folder and that checkout's own git folder, or neither.
func locate(dir string) (top, admin string) {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		if named, linked := strings.CutPrefix(firstLine(dir, ".git"), "gitdir: "); linked {
			return dir, resolve(dir, named)
		} else if admin := filepath.Join(dir, ".git"); firstLine(admin, "HEAD") != "" {
			return dir, admin
		} else if dir == filepath.Dir(dir) {
			break
		}
	}
	return "", ""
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
