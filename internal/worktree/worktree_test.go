package worktree

import (
	"os"
	"path/filepath"
	"runtime"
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

func TestAFolderMayHoldALineEnd(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no folder there can")
	}
	home, _ := filepath.EvalSymlinks(t.TempDir())
	env, dir := osenv.Env{Vars: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, Dir: home}, filepath.Join(home, "a\nb")
	for _, args := range [][]string{{"init", "-q", dir}, {"-C", dir, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-q", "--allow-empty", "-mStart"}} {
		if _, err := (repo{env, home}).git(t.Context(), args...); err != nil {
			t.Skip("git does not run: ", err)
		}
	}
	tree, err := Create(t.Context(), Options{Env: env, Dir: dir, Name: "x"})
	if err != nil {
		t.Fatal(err)
	}
	if r, _ := RepositoryOf(t.Context(), env, tree.Dir); !r.Holds(dir) || r.Holds(filepath.Join(home, "a")) {
		t.Errorf("its repository is %q", r.Roots)
	}
}
