// Package worktree gives an agent a checkout of its own: a git worktree, on its own
// branch, outside the person's checkout.
package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/gofrs/flock"

	"skein/internal/osenv"
	"skein/internal/redact"
	"skein/internal/safetext"
)

// BranchPrefix starts the name of every branch that skein makes.
const BranchPrefix = "skein/"

// Worktree is a checkout that Create made.
type Worktree struct {
	Root   string
	Dir    string // the folder in it that stands for the one it was made from
	Branch string
	Commit string
	// Uncommitted says that the source has changes, which the worktree lacks.
	Uncommitted bool

	source string
}

// Options say what to make a worktree from.
type Options struct {
	Env  osenv.Env
	Dir  string // any folder of the source checkout
	Name string // any text; the branch is skein/NAME, made safe and unique
	From string // a commit; the default is the source's HEAD
	// Detached makes no branch.
	Detached bool
}

// Create makes a worktree below skein's data folder, and copies into it the
// ignored files that the source's .worktreeinclude names.
func Create(ctx context.Context, options Options) (Worktree, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return Worktree{}, errors.New("a worktree needs git, which is not on PATH")
	}
	source := repo{options.Env, options.Dir}
	paths, err := source.paths(ctx, "--show-toplevel", "--git-common-dir", "--show-prefix")
	if err != nil {
		return Worktree{}, fmt.Errorf("a worktree needs a git repository, and %s is not in one (%w)", options.Dir, err)
	}
	top, common, prefix := paths[0], paths[1], paths[2]
	source.dir = top
	w, from := Worktree{source: top}, cmp.Or(options.From, "HEAD")
	if w.Commit, err = source.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", from+"^{commit}"); err != nil {
		return w, fmt.Errorf("a worktree starts from a commit, and %s has none at %s; commit first", top, from)
	}
	if err := w.claim(ctx, source, homeOf(options.Env, common), slug(options.Name)); err != nil {
		return w, err
	}
	attach := "-b" + w.Branch
	if options.Detached {
		attach, w.Branch = "--detach", ""
	}
	if err = source.addWorktree(ctx, common, attach, w.Root, w.Commit); err != nil {
		_ = os.Remove(w.Root) // only if it is still empty
		return w, err
	}
	w.Dir = filepath.Join(w.Root, prefix)
	if err := errors.Join(os.MkdirAll(w.Dir, 0o700), copyIncluded(ctx, source, w.Root)); err != nil {
		return w, errors.Join(err, w.Discard(ctx, options.Env))
	}
	w.Uncommitted, err = Checkout{source}.Uncommitted(ctx)
	return w, err
}

// addWorktree makes one at a time in a repository, since git fails when it meets another that is half made.
func (r repo) addWorktree(ctx context.Context, common string, args ...string) error {
	home := homeOf(r.env, common)
	lock := flock.New(filepath.Join(home, ".lock"))
	if err := errors.Join(os.MkdirAll(home, 0o700), lock.Lock()); err != nil {
		return err
	}
	defer lock.Close()
	_, err := r.git(ctx, append([]string{"worktree", "add", "--quiet"}, args...)...)
	return err
}

// claim picks a free branch and folder. Making the folder settles a race for a name.
func (w *Worktree) claim(ctx context.Context, source repo, home, name string) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	home, err := filepath.EvalSymlinks(home) // the CLIs record their folder without links
	if err != nil {
		return err
	}
	for n, unique := 2, name; ; n, unique = n+1, fmt.Sprint(name, "-", n) {
		w.Root, w.Branch = filepath.Join(home, unique), BranchPrefix+unique
		if _, err := source.git(ctx, "show-ref", "--verify", "--quiet", "refs/heads/"+w.Branch); err == nil {
			continue
		}
		if err := os.Mkdir(w.Root, 0o700); !errors.Is(err, os.ErrExist) {
			return err
		}
	}
}

// Discard undoes Create after a launch that failed. It refuses if the worktree or its branch holds any work.
func (w Worktree) Discard(ctx context.Context, env osenv.Env) error {
	source := repo{env, w.source}
	if _, err := source.git(ctx, "worktree", "remove", w.Root); err != nil || w.Branch == "" {
		return err
	}
	_, err := source.git(ctx, "update-ref", "-d", "refs/heads/"+w.Branch, w.Commit)
	return err
}

// slug turns any text into a name that suits both a branch and a folder. A branch is shown unmasked, and may be pushed.
func slug(text string) string {
	const longest = 40
	words := strings.FieldsFunc(strings.ToLower(redact.Mask(safetext.Line(text))), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	joined := []rune(strings.Join(words, "-"))
	return cmp.Or(strings.TrimRight(string(joined[:min(len(joined), longest)]), "-"), "agent")
}

// repo is a folder in which git runs.
type repo struct {
	env osenv.Env
	dir string
}

func (r repo) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	var stderr bytes.Buffer
	// Inside a git hook, these would point git at another checkout.
	cmd.Env = r.env.With(nil, []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}).Vars
	cmd.Dir, cmd.Stderr = r.dir, &stderr
	out, err := cmd.Output()
	if message := strings.TrimSpace(stderr.String()); err != nil && message != "" {
		err = fmt.Errorf("git: %s", strings.TrimPrefix(message, "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// paths asks rev-parse for one path a flag. It answers a line each, so if a path holds a line end, it is asked again for each alone.
func (r repo) paths(ctx context.Context, flags ...string) ([]string, error) {
	ask := []string{"rev-parse", "--path-format=absolute"}
	out, err := r.git(ctx, append(ask, flags...)...)
	paths := strings.Split(out, "\n")
	if len(paths) == len(flags) {
		return paths, err
	}
	paths = make([]string, len(flags))
	for i, flag := range flags {
		paths[i], _ = r.git(ctx, append(ask, flag)...) // err tells of it
	}
	return paths, err
}
