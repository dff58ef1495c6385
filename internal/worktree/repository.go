package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skein/internal/osenv"
	"skein/internal/session"
)

// Repository is all the checkouts of one git repository.
type Repository struct {
	Roots []string // the main checkout first
	made  string   // where skein makes its worktrees, which covers removed ones too
}

// RepositoryOf returns the repository that a folder is in, and false if git knows of none.
func RepositoryOf(ctx context.Context, env osenv.Env, dir string) (r Repository, ok bool) {
	here := At(env, dir)
	at, err := here.place(ctx)
	if err != nil {
		return r, false
	}
	r.Roots = slices.DeleteFunc(here.roots(ctx), func(root string) bool { return root == filepath.Clean(at.common) })
	if top := filepath.Clean(at.top); !slices.Contains(r.Roots, top) { // git lists a submodule by its git folder
		r.Roots = append(r.Roots, top)
	}
	r.made, _ = filepath.EvalSymlinks(homeOf(env, at.common))
	return r, true
}

// roots returns the worktrees that git has on record, the main one first, or none if it cannot tell.
func (c Checkout) roots(ctx context.Context) (roots []string) {
	listed, err := c.git(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil { // git before 2.36 has no -z
		listed, _ = c.git(ctx, "worktree", "list", "--porcelain")
		listed = strings.ReplaceAll(listed, "\n", "\x00")
	}
	for _, line := range splitNUL(listed) {
		if root, ok := strings.CutPrefix(line, "worktree "); ok {
			roots = append(roots, filepath.Clean(root))
		}
	}
	return roots
}

// Holds reports whether a folder, spelled without links, belongs to the repository. One in
// a repository of its own, other than a submodule, does not, or a home folder under git would hold every project.
func (r Repository) Holds(dir string) bool {
	if r.made != "" && session.Within(dir, r.made) {
		return true
	}
	if !slices.ContainsFunc(r.Roots, func(root string) bool { return session.Within(dir, root) }) {
		return false
	}
	for ; !slices.ContainsFunc(r.Roots, func(root string) bool { return session.Within(root, dir) && session.Within(dir, root) }); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil && !strings.Contains(firstLine(dir, ".git"), "/modules/") || dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

// homeOf returns the folder for the worktrees of the repository with this common git folder.
func homeOf(env osenv.Env, common string) string {
	project := filepath.Base(strings.TrimSuffix(strings.TrimSuffix(common, ".git"), "/"))
	return filepath.Join(env.DataDir(), "worktrees", slug(project)+"-"+session.FolderHash(common)[:6])
}
