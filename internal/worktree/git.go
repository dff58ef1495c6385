package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"skein/internal/osenv"
)

// Checkout is a folder of a git repository, and what can be asked and done there.
type Checkout struct {
	env osenv.Env
	dir string
}

// At returns the checkout that holds a folder.
func At(env osenv.Env, dir string) Checkout { return Checkout{env, dir} }

func (c Checkout) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	var stderr bytes.Buffer
	// Inside a git hook, these would point git at another checkout.
	cmd.Env = c.env.With(nil, []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}).Vars
	cmd.Dir, cmd.Stderr = c.dir, &stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // a git that is killed leaves its locks
	cmd.WaitDelay = 2 * time.Second                                       // a hook's background job may keep standard error open
	var out []byte
	stdout, err := cmd.StdoutPipe() // which no delay cuts short
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		out, err = io.ReadAll(stdout)
		err = cmp.Or(err, cmd.Wait())
	}
	switch message := strings.TrimSpace(stderr.String()); {
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case errors.Is(err, exec.ErrNotFound):
		err = errors.New("this needs git, which is not on PATH")
	case err != nil && message != "":
		err = fmt.Errorf("git: %s", strings.TrimPrefix(message, "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func isStatus(err error, status int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == status
}

func splitNUL(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}

// place is where a folder lies in its repository.
type place struct {
	common string // the git folder that all of the repository's worktrees share
	top    string // of the checkout
	prefix string // the path from there
}

func (c Checkout) place(ctx context.Context) (place, error) {
	const absolute = "--path-format=absolute"
	flags := []string{"--git-common-dir", "--show-toplevel", "--show-prefix"}
	out, err := c.git(ctx, append([]string{"rev-parse", absolute}, flags...)...)
	if err != nil {
		return place{}, err
	} else if strings.HasPrefix(out, absolute) { // rev-parse repeats what it does not know
		return place{}, errors.New("this needs git 2.31 or later")
	}
	paths := strings.Split(out, "\n")
	if len(paths) != len(flags) { // one of them holds a line end
		for i, flag := range flags {
			if paths[i], err = c.git(ctx, "rev-parse", absolute, flag); err != nil {
				return place{}, err
			}
		}
	}
	return place{paths[0], paths[1], paths[2]}, nil
}

// Common returns the git folder that all of the repository's worktrees share.
func (c Checkout) Common(ctx context.Context) (string, error) {
	at, err := c.place(ctx)
	return at.common, err
}

// Prefix returns the folder's path from the top of its checkout.
func (c Checkout) Prefix(ctx context.Context) (string, error) {
	at, err := c.place(ctx)
	return at.prefix, err
}
