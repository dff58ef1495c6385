package worktree

import (
	"os"
	"path/filepath"
	"strings"
)

// BranchAt returns the branch that is checked out in a folder, or "". It reads git's
// files, since a list of agents cannot wait for a process for each.
func BranchAt(dir string) string {
	for filepath.IsAbs(dir) {
		git := filepath.Join(dir, ".git")
		if link, err := os.ReadFile(git); err == nil { // in a worktree, a file that names the real folder
			if git = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")); !filepath.IsAbs(git) {
				git = filepath.Join(dir, git)
			}
		}
		if head, err := os.ReadFile(filepath.Join(git, "HEAD")); err == nil {
			const reftable = ".invalid" // what HEAD says where the real one is in a binary table
			if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); ok && branch != reftable {
				return branch
			}
			return ""
		}
		if filepath.Dir(dir) == dir {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}
