package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"skein/internal/osenv"
)

// Checkout is a folder of a git repository, and what can be asked and done there.
type Checkout struct{ repo }

// At returns the checkout that holds a folder.
func At(env osenv.Env, dir string) Checkout { return Checkout{repo{env, dir}} }

// Common returns the git folder that all of the repository's worktrees share.
func (c Checkout) Common(ctx context.Context) (string, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return "", errors.New("git is not on PATH")
	}
	common, _, err := c.place(ctx)
	return common, err
}

func (r repo) place(ctx context.Context) (common, top string, err error) {
	paths, err := r.paths(ctx, "--git-common-dir", "--show-toplevel")
	common, top = paths[0], paths[1]
	return common, top, err
}

// Head returns the commit that is checked out.
func (c Checkout) Head(ctx context.Context) (string, error) {
	return c.git(ctx, "rev-parse", "--verify", "HEAD^{commit}")
}

// Branch returns the branch that is checked out, or "".
func (c Checkout) Branch(ctx context.Context) string {
	branch, _ := c.git(ctx, "branch", "--show-current")
	return branch
}

// Tip returns a branch's commit.
func (c Checkout) Tip(ctx context.Context, branch string) (string, error) {
	commit, err := c.git(ctx, "rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
	if isStatus(err, 1) {
		err = fmt.Errorf("the branch %s is gone", branch)
	}
	return commit, err
}

func isStatus(err error, status int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == status
}

// Tips returns the commit of each branch that skein made.
func (c Checkout) Tips(ctx context.Context) (map[string]string, error) {
	out, err := c.git(ctx, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads/"+BranchPrefix)
	tips := map[string]string{}
	for line := range strings.Lines(out) {
		branch, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[branch] = commit
	}
	return tips, err
}

// Contains reports whether commit is tip or one of its ancestors.
func (c Checkout) Contains(ctx context.Context, tip, commit string) bool {
	_, err := c.git(ctx, "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

// BranchesWith returns the branches that contain a commit.
func (c Checkout) BranchesWith(ctx context.Context, commit string) ([]string, error) {
	out, err := c.git(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "--contains", commit, "refs/heads")
	return strings.Fields(out), err
}

// MergeBase returns the last commit that two share, or "".
func (c Checkout) MergeBase(ctx context.Context, a, b string) string {
	base, _ := c.git(ctx, "merge-base", a, b)
	return base
}

// Uncommitted reports whether any file that is not ignored differs from the last commit.
func (c Checkout) Uncommitted(ctx context.Context) (bool, error) {
	changes, err := c.git(ctx, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal")
	return changes != "", err
}

// MoveBranch sets a branch to a commit if it is still at from; "" makes a new one. It refuses one that somebody has checked out.
func (c Checkout) MoveBranch(ctx context.Context, branch, from, to string) error {
	if where, err := c.git(ctx, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+branch); err != nil {
		return err
	} else if where != "" {
		return fmt.Errorf("%s is checked out in %s, and skein moves no branch under a person", branch, where)
	}
	_, err := c.git(ctx, "update-ref", "refs/heads/"+branch, to, from)
	return err
}

// DeleteBranch removes a branch if it is still at a commit and not checked out.
func (c Checkout) DeleteBranch(ctx context.Context, branch, at string) error {
	if where, err := c.git(ctx, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+branch); err != nil || where != "" {
		return errors.Join(err, fmt.Errorf("%s is checked out in %s", branch, where))
	}
	_, err := c.git(ctx, "update-ref", "-d", "refs/heads/"+branch, at)
	return err
}

// Detach checks out a commit, unless that would overwrite a change.
func (c Checkout) Detach(ctx context.Context, commit string) error {
	_, err := c.git(ctx, "checkout", "--quiet", "--detach", commit)
	return err
}

// CatchUp moves the checkout's branch forward to a commit that contains it.
func (c Checkout) CatchUp(ctx context.Context, commit string) error {
	_, err := c.git(ctx, "merge", "--quiet", "--ff-only", "--no-autostash", commit)
	return err
}

// Remove removes another worktree of the repository. Git refuses if it holds changes.
func (c Checkout) Remove(ctx context.Context, root string) error {
	_, err := c.git(ctx, "worktree", "remove", root)
	return err
}

// Scrap removes a scratch worktree, whatever it holds and however far its making came.
func (c Checkout) Scrap(ctx context.Context, root string) error {
	err := os.RemoveAll(root)
	_, _ = c.git(ctx, "worktree", "remove", "--force", "--force", root) // git may never have heard of it
	return err
}

// Scratch makes a detached worktree in a new folder, with the files that .worktreeinclude names.
func (c Checkout) Scratch(ctx context.Context, root, commit string) (Checkout, error) {
	common, top, err := c.place(ctx)
	if err == nil {
		err = c.addWorktree(ctx, common, "--detach", root, commit)
	}
	if err == nil {
		err = copyIncluded(ctx, repo{c.env, top}, root)
	}
	return At(c.env, root), err
}

// Prefix returns the folder's path from the top of its checkout.
func (c Checkout) Prefix(ctx context.Context) (string, error) {
	return c.git(ctx, "rev-parse", "--show-prefix")
}
