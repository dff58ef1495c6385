package worktree

import (
	"context"
	"errors"
	"os"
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
	args := []string{"merge", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--commit", "--no-squash", "--ff", "-m", message}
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

func splitNUL(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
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
		added, _ := c.git(ctx, append(diff, "--no-index", "--", os.DevNull, file)...) // it fails to say that they differ
		changes += "\n" + added
	}
	return strings.TrimPrefix(changes, "\n"), err
}
