package worktree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// includeFile lists, in the syntax of .gitignore, the ignored files that a new worktree needs, such as .env.
const includeFile = ".worktreeinclude"

func copyIncluded(ctx context.Context, source Checkout, root string) error {
	if _, err := os.Stat(filepath.Join(source.dir, includeFile)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	untracked := func(rules string) ([]string, error) {
		out, err := source.git(ctx, "ls-files", "-z", "--others", "--ignored", rules)
		return slices.Sorted(slices.Values(splitNUL(out))), err
	}
	named, err := untracked("--exclude-from=" + includeFile)
	if err != nil || len(named) == 0 {
		return err
	}
	ignored, err := untracked("--exclude-standard")
	if err != nil {
		return err
	}
	target, err := os.OpenRoot(root) // a link in the checkout cannot lead a copy out of it
	if err != nil {
		return err
	}
	defer target.Close()
	for _, name := range named {
		if _, found := slices.BinarySearch(ignored, name); found {
			if err := copyFile(filepath.Join(source.dir, name), target, name); err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	}
	return nil
}

func copyFile(from string, target *os.Root, name string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := target.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if link, err := os.Readlink(from); err == nil {
		return target.Symlink(link, name)
	} else if !info.Mode().IsRegular() { // such as a repository of its own
		return nil
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := target.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
