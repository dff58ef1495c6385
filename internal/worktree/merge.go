package worktree

import (
	"context"
	"errors"
	"strings"
)

// ConflictError reports a merge that was undone because of conflicts.
type ConflictError struct {
	Files  []string
	Output string
}

func (e *ConflictError) Error() string { return "conflicts in " + strings.Join(e.Files, ", ") }

// Merge merges a commit into what is checked out, or leaves everything as it was.
// With record, it makes a merge commit even where it could fast-forward.
func (c Checkout) Merge(ctx context.Context, commit, message string, record bool) error {
	merging := func() bool {
		_, err := c.git(context.WithoutCancel(ctx), "rev-parse", "--verify", "--quiet", "MERGE_HEAD")
		return err == nil
	}
	if len(c.unmerged(ctx)) > 0 || merging() {
		return errors.New("a merge is already under way in " + c.dir + "; finish or abort it first")
	}
	args := []string{"merge", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--commit", "--no-squash", "--no-rerere-autoupdate", "--ff", "-m", message}
	if record {
		args = append(args, "--no-ff")
	}
	if _, err := c.git(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		args = append([]string{"-c", "user.name=skein", "-c", "user.email=skein@localhost"}, args...)
	}
	out, err := c.git(ctx, append(args, commit)...)
	if err == nil || !merging() {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if files := c.unmerged(ctx); len(files) > 0 {
		err = &ConflictError{Files: files, Output: out}
	}
	_, undoing := c.git(ctx, "merge", "--abort")
	return errors.Join(err, undoing)
}

func (c Checkout) unmerged(ctx context.Context) []string {
	out, _ := c.git(ctx, "diff", "--name-only", "--no-relative", "--diff-filter=U", "-z") // a failure shows in the merge
	return splitNUL(out)
}
