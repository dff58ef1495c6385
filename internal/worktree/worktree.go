// Package worktree gives an agent a checkout of its own: a git worktree, on its own
// branch, outside the person's checkout.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gofrs/flock"

	"skein/internal/osenv"
	"skein/internal/redact"
	"skein/internal/safetext"
	"skein/internal/session"
)

// BranchPrefix starts the name of every branch that skein makes.
const BranchPrefix = "skein/"

// Worktree is a checkout that Create made.
type Worktree struct {
	Root   string
	Dir    string // the folder in it that stands for the one it was made from
	Branch string
	Commit string
	Lacks  []string // what the source has and it has not, as warnings

	source Checkout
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
// ignored files that the source's .worktreeinclude names. After a failure, nothing is left.
func Create(ctx context.Context, options Options) (Worktree, error) {
	at, err := At(options.Env, options.Dir).place(ctx)
	if err != nil {
		return Worktree{}, fmt.Errorf("a worktree needs a git repository, and has none at %s: %w", options.Dir, err)
	}
	w, from := Worktree{source: At(options.Env, at.top)}, cmp.Or(options.From, "HEAD")
	if w.Commit, err = w.source.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", from+"^{commit}"); err != nil {
		return w, fmt.Errorf("a worktree starts from a commit, and %s has none at %s; commit first", at.top, from)
	}
	if dirty, err := w.source.Uncommitted(ctx); err != nil {
		return w, err
	} else if dirty && options.From == "" {
		w.Lacks = append(w.Lacks, "the worktree starts from the last commit, without the changes that are not committed")
	}
	if err := w.claim(ctx, homeOf(options.Env, at.common), slug(options.Name)); err != nil {
		return w, err
	}
	attach := "-b" + w.Branch
	if options.Detached {
		attach, w.Branch = "--detach", ""
	}
	w.Dir = filepath.Join(w.Root, at.prefix)
	if err = w.source.add(ctx, at, attach, w.Root, w.Commit); err == nil {
		err = os.MkdirAll(w.Dir, 0o700)
	}
	if err != nil { // git keeps the worktree after a hook has failed, and the branch after any failure
		ctx = context.WithoutCancel(ctx)
		w.source.Scrap(ctx, w.Root)
		_ = w.dropBranch(ctx) // it may not have come so far
		return w, err
	}
	if _, err := os.Stat(filepath.Join(w.Root, ".gitmodules")); err == nil { // filling them may need the network
		w.Lacks = append(w.Lacks, "the worktree's submodules are empty until git submodule update --init is run there")
	}
	return w, nil
}

// Scratch makes a detached worktree in a new folder, with the files that .worktreeinclude names.
func (c Checkout) Scratch(ctx context.Context, root, commit string) (Checkout, error) {
	at, err := c.place(ctx)
	if err == nil {
		err = c.add(ctx, at, "--detach", root, commit)
	}
	return At(c.env, root), err
}

// add makes one worktree at a time in a repository, since git fails when it meets another that is half made.
func (c Checkout) add(ctx context.Context, at place, attach, root, commit string) error {
	home := homeOf(c.env, at.common)
	lock := flock.New(filepath.Join(home, ".lock"))
	if err := errors.Join(os.MkdirAll(home, 0o700), lock.Lock()); err != nil {
		return err
	}
	_, err := c.git(ctx, "worktree", "add", "--quiet", attach, root, commit)
	if err = errors.Join(err, lock.Close()); err != nil {
		return err
	}
	return copyIncluded(ctx, At(c.env, at.top), root)
}

// claim picks a free branch and folder. Making the folder settles a race for a name.
func (w *Worktree) claim(ctx context.Context, home, name string) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	home, err := filepath.EvalSymlinks(home) // the CLIs record their folder without links
	if err != nil {
		return err
	}
	known := w.source.roots(ctx) // git refuses the place of one whose folder was deleted
	for n, unique := 2, name; ; n, unique = n+1, fmt.Sprint(name, "-", n) {
		w.Root, w.Branch = filepath.Join(home, unique), BranchPrefix+unique
		taken, err := w.source.git(ctx, "for-each-ref", "--count=1", "refs/heads/"+w.Branch) // or one below that name
		if err != nil {
			return err
		} else if taken != "" || slices.Contains(known, w.Root) {
			continue
		}
		if err := os.Mkdir(w.Root, 0o700); !errors.Is(err, os.ErrExist) {
			return err
		}
	}
}

// Discard undoes Create after a launch that failed. It refuses if the worktree or its branch holds any work.
func (w Worktree) Discard(ctx context.Context) error {
	if err := w.source.Remove(ctx, w.Root); err != nil {
		return err
	}
	return w.dropBranch(ctx)
}

func (w Worktree) dropBranch(ctx context.Context) error {
	if w.Branch == "" {
		return nil
	}
	return w.source.DeleteBranch(ctx, w.Branch, w.Commit)
}

// Remove removes another worktree of the repository. Git refuses if it holds changes.
func (c Checkout) Remove(ctx context.Context, root string) error {
	_, err := c.git(ctx, "worktree", "remove", root)
	return err
}

// Scrap removes a folder and git's record of the worktrees in it, whatever they hold and however far their
// making or an earlier removal came. What it cannot remove is left for the next time.
func (c Checkout) Scrap(ctx context.Context, folder string) {
	folder = filepath.Join(resolve(filepath.Dir(folder), "."), filepath.Base(folder)) // git records no links
	_ = os.RemoveAll(folder)
	for _, root := range c.roots(ctx) {
		if session.Within(root, folder) {
			_, _ = c.git(ctx, "worktree", "remove", "--force", "--force", root)
		}
	}
}

// slug turns any text into a name that suits both a branch and a folder. A branch is shown unmasked, and may be pushed.
func slug(text string) string {
	const longest = 40
	words := strings.FieldsFunc(strings.ToLower(redact.Mask(safetext.Line(text))), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	joined := []rune(strings.Join(words, "-"))
	return cmp.Or(strings.TrimRight(string(joined[:min(len(joined), longest)]), "-"), "agent")
}
