package worktree

import (
	"context"
	"os"
	"strings"
)

// Head returns the commit that is checked out.
func (c Checkout) Head(ctx context.Context) (string, error) {
	return c.git(ctx, "rev-parse", "--verify", "HEAD^{commit}")
}

// Contains reports whether commit is tip or one of its ancestors.
func (c Checkout) Contains(ctx context.Context, tip, commit string) bool {
	_, err := c.git(ctx, "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

// MergeBase returns the last commit that two share, or "".
func (c Checkout) MergeBase(ctx context.Context, a, b string) string {
	base, _ := c.git(ctx, "merge-base", a, b)
	return base
}

// Uncommitted reports whether any file that is not ignored differs from the last commit.
func (c Checkout) Uncommitted(ctx context.Context) (bool, error) {
	changes, err := c.git(ctx, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return changes != "", err
}

// Detach checks out a commit, unless that would overwrite a change.
func (c Checkout) Detach(ctx context.Context, commit string) error {
	_, err := c.git(ctx, "checkout", "--quiet", "--no-recurse-submodules", "--detach", commit)
	return err
}

// CatchUp moves the checkout's branch forward to a commit that contains it.
func (c Checkout) CatchUp(ctx context.Context, commit string) error {
	_, err := c.git(ctx, "merge", "--quiet", "--ff-only", "--no-autostash", commit)
	return err
}

// Diff returns the changes from one commit to another or, if to is empty, to the
// files as they stand, new ones included. With stat it only counts them.
func (c Checkout) Diff(ctx context.Context, from, to string, stat bool) (string, error) {
	diff := []string{"--no-optional-locks", "diff", "--no-color", "--no-ext-diff", "--no-relative"}
	if stat {
		diff = append(diff, "--stat")
	}
	if to != "" {
		return c.git(ctx, append(diff, from, to, "--")...)
	}
	changes, err := c.git(ctx, append(diff, from, "--")...)
	if err != nil {
		return "", err
	}
	untracked, err := c.git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, file := range splitNUL(untracked) {
		if file == "-" { // standard input, even after --
			file = "./-"
		}
		added, _ := c.git(ctx, append(diff, "--no-index", "--", os.DevNull, file)...) // it fails to say that they differ
		changes += "\n" + added
	}
	return strings.TrimPrefix(changes, "\n"), err
}
