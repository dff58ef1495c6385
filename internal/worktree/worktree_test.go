//go:build unix

package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skein/internal/osenv"
)

func TestABranchNameHoldsNoSyntaxAndNoSecret(t *testing.T) {
	for name, want := range map[string]string{
		"Flaky tests":                "flaky-tests",
		"-f #(id) $(id); ../x":       "f-id-id-x",
		"\x1b[31mred\x1b]0;title\a!": "red",
		"?!":                         "agent",
		"use ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5": "use-redacted-github-token",
	} {
		if got := slug(name); got != want {
			t.Errorf("%q became %q, not %q", name, got, want)
		}
	}
}

// repository is a person's, in a HOME where git knows no identity.
type repository struct {
	Checkout
	t *testing.T
}

func newRepository(t *testing.T, name string) repository {
	t.Parallel()
	home, _ := filepath.EvalSymlinks(t.TempDir())
	r := repository{At(osenv.Env{Vars: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}, Dir: home}, home), t}
	r.run("config", "--global", "user.useConfigOnly", "true")
	return r.beside(name)
}

func (r repository) beside(name string) repository {
	r.run("init", "-q", "-b", "main", r.env.Abs(name))
	r = r.in(r.env.Abs(name))
	r.commit("README.md", "start")
	return r
}

func (r repository) in(dir string) repository { return repository{At(r.env, dir), r.t} }

func (r repository) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r repository) run(args ...string) string {
	r.t.Helper()
	out, err := r.git(r.t.Context(), append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	r.must(err)
	return out
}

func (r repository) write(file, text string) {
	r.t.Helper()
	r.must(os.WriteFile(filepath.Join(r.dir, file), []byte(text+"\n"), 0o700))
}

func (r repository) commit(file, text string) string {
	r.t.Helper()
	r.write(file, text)
	r.run("add", ".")
	r.run("commit", "-qm", "Change")
	return r.run("rev-parse", "HEAD")
}

func (r repository) create(name string) Worktree {
	r.t.Helper()
	tree, err := Create(r.t.Context(), Options{Env: r.env, Dir: r.dir, Name: name})
	r.must(err)
	return tree
}

func TestFoldersBranchesAndMessagesStayText(t *testing.T) {
	r := newRepository(t, "-a\nb $(id) #{x};\x1b[2J")
	const branch, message = "x/--force$(id)#{y};\u00a0é", "--amend $(id)"
	r.run("switch", "-qc", branch)
	r.run("tag", branch)
	tree := r.create("--force")
	if whole, _ := RepositoryOf(t.Context(), r.env, tree.Dir); !whole.Holds(r.dir) || whole.Holds(r.env.Abs("-a")) {
		t.Errorf("its repository is %q", whole.Roots)
	}
	if r.Branch(t.Context()) != branch || BranchAt(r.env, r.dir) != branch {
		t.Errorf("the branch is %q, or %q", r.Branch(t.Context()), BranchAt(r.env, r.dir))
	}
	work := r.in(tree.Root)
	for _, file := range []string{"-", "--output=x", ":(top)*"} {
		work.write(file, "in "+file)
		if diff, err := work.Diff(t.Context(), tree.Commit, "", false); !strings.Contains(diff, "+in "+file) {
			t.Errorf("the new file %q is not in the diff (%v):\n%s", file, err, diff)
		}
	}
	tip := work.commit("a", "a")
	r.must(r.Merge(t.Context(), tip, message, true))
	if got := r.run("log", "-1", "--format=%s by %cn"); got != message+" by skein" {
		t.Errorf("the merge is %q", got)
	}
	if got, _ := r.BranchesWith(t.Context(), tip); !slices.Equal(got, []string{"skein/force", branch}) {
		t.Errorf("the commit is on %q", got)
	}
}

func TestAFailingHookLeavesNothingBehind(t *testing.T) {
	r := newRepository(t, "app")
	r.write(".git/hooks/post-checkout", "#!/bin/sh\ntouch made; echo no licence; exit 1")
	if _, err := Create(t.Context(), Options{Env: r.env, Dir: r.dir, Name: "x"}); err == nil || !strings.Contains(err.Error(), "no licence") {
		t.Fatalf("Create: %v", err)
	}
	r.write(".git/hooks/post-checkout", "#!/bin/sh")
	if tree := r.create("x"); tree.Branch != "skein/x" || len(r.roots(t.Context())) != 2 {
		t.Errorf("the next is %s, among %q", tree.Branch, r.roots(t.Context()))
	}
}

func TestAHooksBackgroundJobIsNotWaitedFor(t *testing.T) {
	r := newRepository(t, "app")
	r.write(".git/hooks/post-checkout", `#!/bin/sh
(for _ in $(seq 600); do [ -d "$HOME" ] || exit; sleep 0.1; done; touch "$HOME/waited") &`)
	r.create("x")
	if _, err := os.Stat(r.env.Abs("waited")); err == nil {
		t.Error("Create returned only when the job had ended")
	}
}

func TestANameThatGitWouldRefuseIsPassedOver(t *testing.T) {
	r := newRepository(t, "app")
	r.run("branch", "skein/x/mine")
	r.run("switch", "-q", "--detach")
	deleted, err := Create(t.Context(), Options{Env: r.env, Dir: r.dir, Name: "x-2", Detached: true})
	r.must(errors.Join(err, os.RemoveAll(deleted.Root)))
	if tree := r.create("x"); tree.Branch != "skein/x-3" || BranchAt(r.env, tree.Dir) != tree.Branch || BranchAt(r.env, r.dir) != "" {
		t.Errorf("it is %+v", tree)
	}
}

func TestSubmodules(t *testing.T) {
	r := newRepository(t, "app")
	library := r.beside("library")
	r.run("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "library")
	first := r.commit("a", "1")
	r.commit("a", "2")
	r.run("config", "submodule.recurse", "true")
	r.run("config", "submodule.library.ignore", "all")
	inner := r.in(filepath.Join(r.dir, "library"))
	inner.write("README.md", "edited")
	tree := r.create("x")
	if lacks := strings.Join(tree.Lacks, "\n"); !strings.Contains(lacks, "submodules are empty") || !strings.Contains(lacks, "not committed") {
		t.Errorf("it is %+v", tree)
	}
	r.must(r.in(tree.Root).Detach(t.Context(), first))
	r.must(tree.Discard(t.Context()))
	if tree = inner.create("x"); Describe(tree.Dir) == nil {
		t.Errorf("the submodule's own worktree is %+v", tree)
	}
}

func TestAMergeThatFailsIsUndone(t *testing.T) {
	r := newRepository(t, "app")
	tree := r.create("x")
	clean, theirs, ours := r.in(tree.Root).commit("a", "a"), r.in(tree.Root).commit("README.md", "theirs"), r.commit("README.md", "ours")
	for setting, value := range map[string]string{"merge.ff": "only", "rerere.enabled": "true", "rerere.autoUpdate": "true"} {
		r.run("config", setting, value)
	}
	_, _ = r.git(t.Context(), "-c", "user.name=dev", "-c", "user.email=dev@example.com", "merge", "--ff", theirs) // it conflicts
	r.commit("README.md", "a resolution for git to remember")
	r.run("reset", "-q", "--hard", ours)
	r.write(".git/hooks/commit-msg", "#!/bin/sh\necho no ticket; exit 1")
	for commit, want := range map[string]string{theirs: "conflicts in README.md", clean: "no ticket"} {
		if err := r.Merge(t.Context(), commit, "Merge", true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if status := r.run("status", "--porcelain"); status != "" || r.run("rev-parse", "HEAD") != ours {
			t.Errorf("%q left %q", want, status)
		}
	}
}

// A git that is too old for the setting ignores it.
func TestTheBranchOfARepositoryWithReftables(t *testing.T) {
	r := newRepository(t, "app")
	r.run("config", "--global", "init.defaultRefFormat", "reftable")
	r = r.beside("tables")
	if tree := r.create("x"); BranchAt(r.env, r.dir) != "main" || BranchAt(r.env, tree.Dir) != "skein/x" {
		t.Errorf("the branches are %q and %q", BranchAt(r.env, r.dir), BranchAt(r.env, tree.Dir))
	}
}

func TestScrapFinishesARemovalThatWasCutOff(t *testing.T) {
	r := newRepository(t, "app")
	kept := r.create("kept")
	r.must(os.Symlink(r.env.Dir, r.env.Abs("link")))
	folder := r.env.Abs("link/scratch")
	for _, name := range []string{"whole", "half"} {
		_, err := r.Scratch(t.Context(), filepath.Join(folder, name), kept.Commit)
		r.must(err)
	}
	r.must(os.RemoveAll(filepath.Join(folder, "half")))
	r.Scrap(t.Context(), folder)
	if _, err := os.Stat(folder); err == nil || !slices.Equal(r.roots(t.Context()), []string{r.dir, kept.Root}) {
		t.Errorf("left are %q, and the folder: %v", r.roots(t.Context()), err)
	}
}
