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
	here := repo{env, dir}
	common, top, err := here.place(ctx)
	if err != nil || top == "" {
		return r, false
	}
	listed, err := here.git(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil { // git before 2.36 has no -z
		listed, _ = here.git(ctx, "worktree", "list", "--porcelain") // without it, this checkout alone is known
		listed = strings.ReplaceAll(listed, "\n", "\x00")
	}
	for line := range strings.SplitSeq(listed, "\x00") {
		if root, ok := strings.CutPrefix(line, "worktree "); ok && root != common {
			r.Roots = append(r.Roots, filepath.Clean(root))
		}
	}
	if top = filepath.Clean(top); !slices.Contains(r.Roots, top) { // git lists a submodule by its git folder
		r.Roots = append(r.Roots, top)
	}
	r.made, _ = filepath.EvalSymlinks(homeOf(env, common))
	return r, true
}

// Holds reports whether a folder, spelled without links, belongs to the repository. One in
// a repository of its own does not, or a home folder under git would hold every project.
func (r Repository) Holds(dir string) bool {
	if r.made != "" && session.Within(dir, r.made) {
		return true
	}
	if !slices.ContainsFunc(r.Roots, func(root string) bool { return session.Within(dir, root) }) {
		return false
	}
	for ; !slices.ContainsFunc(r.Roots, func(root string) bool { return session.Within(root, dir) && session.Within(dir, root) }); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil && !isSubmodule(dir) || dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

func isSubmodule(dir string) bool {
	link, _ := os.ReadFile(filepath.Join(dir, ".git"))
	return strings.Contains(string(link), "/modules/")
}

// homeOf returns the folder for the worktrees of the repository with this common git folder.
func homeOf(env osenv.Env, common string) string {
	project := filepath.Base(strings.TrimSuffix(strings.TrimSuffix(common, ".git"), "/"))
	return filepath.Join(env.DataDir(), "worktrees", slug(project)+"-"+session.FolderHash(common)[:6])
}
