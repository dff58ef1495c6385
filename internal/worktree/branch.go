package worktree

import (
	"context"
	"fmt"
	"strings"
)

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

// BranchesWith returns the branches that contain a commit.
func (c Checkout) BranchesWith(ctx context.Context, commit string) ([]string, error) {
	out, err := c.git(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "--contains", commit, "refs/heads")
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' }), err
}

// MoveBranch sets a branch to a commit if it is still at from; "" makes a new one. It refuses one that somebody has checked out.
func (c Checkout) MoveBranch(ctx context.Context, branch, from, to string) error {
	return c.updateBranch(ctx, branch, "refs/heads/"+branch, to, from)
}

// DeleteBranch removes a branch if it is still at a commit and not checked out.
func (c Checkout) DeleteBranch(ctx context.Context, branch, at string) error {
	return c.updateBranch(ctx, branch, "-d", "refs/heads/"+branch, at)
}

func (c Checkout) updateBranch(ctx context.Context, branch string, update ...string) error {
	if where, err := c.git(ctx, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+branch); err != nil {
		return err
	} else if where != "" {
		return fmt.Errorf("%s is checked out in %s, and skein moves no branch under a person", branch, where)
	}
	_, err := c.git(ctx, append([]string{"update-ref"}, update...)...)
	return err
}
