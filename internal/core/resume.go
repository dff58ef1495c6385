package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/session"
)

// LaunchOptions are the choices of any command that starts a harness.
type LaunchOptions struct {
	Dir         string // in place of the session's folder
	Model       string // in place of the session's, or the CLI's default
	Permissions session.Permissions
	Prompt      string
	Args        []string
	Force       bool // resume even a running session
	Confined    bool // no argument from config may widen Permissions
}

// For returns the options for continuing s in its own CLI: with no level given, they
// pass on the one that skein launched it with, where the CLI records none.
func (o LaunchOptions) For(s *catalog.Session) LaunchOptions {
	o.Permissions = cmp.Or(o.Permissions, s.Granted)
	return o
}

// PlanResume checks that a session can be continued, and returns how. One that only skein has is put back in its store.
func (c *Core) PlanResume(s *catalog.Session, options LaunchOptions) (plan Plan, err error) {
	if plan, err = c.checkResume(s, options); err != nil || !s.Source.Kept {
		return plan, err
	}
	if s, err = c.putBack(s); err != nil {
		return plan, err
	}
	return c.checkResume(s, options)
}

// checkResume is PlanResume without any change.
func (c *Core) checkResume(s *catalog.Session, options LaunchOptions) (plan Plan, err error) {
	title := s.Harness.Info().Title
	switch {
	case s.State == catalog.Running && !options.Force:
		where := ""
		if s.PID != 0 {
			where = fmt.Sprintf(" in process %d", s.PID)
		}
		for _, l := range c.Stored().Launches {
			if l.Session == KeyOf(s) && l.Place.Pane != "" && isAlive(l) {
				where = " in tmux pane " + l.Place.Pane
			}
		}
		return plan, fmt.Errorf("%s is running%s, and a second %s would split the conversation; fork it, or resume it anyway with --force", s.ShortID, where, title)
	case s.State == catalog.Unknown:
		plan.Warnings = append(plan.Warnings, fmt.Sprintf("the state of %s is unknown: a running %s may have it open", s.ShortID, title))
	}
	dir, err := c.launchDir(s, options.Dir)
	if err != nil {
		return plan, err
	}
	if _, err := os.Stat(s.Source.Path); err != nil {
		return plan, fmt.Errorf("the transcript of %s is gone: %w", s.ShortID, err)
	}
	plan.Harness, plan.ID, plan.Model, plan.Permissions, plan.Args = s.Harness, s.ID, options.Model, options.For(s).Permissions, options.Args
	plan.Command, err = c.resumeCommand(s, options, dir)
	return plan, err
}

// launchDir returns the folder to continue a session in. It never falls back to another.
func (c *Core) launchDir(s *catalog.Session, override string) (string, error) {
	switch {
	case override != "" && !isDir(c.Env.Abs(override)):
		return "", fmt.Errorf("--dir %s is not a folder", override)
	case override != "":
		return c.Env.Abs(override), nil
	case s.CWD == "":
		return "", fmt.Errorf("%s does not record the folder of %s; name it with --dir", s.Harness.Info().Title, s.ShortID)
	case !filepath.IsAbs(s.CWD), !isDir(s.CWD):
		return "", fmt.Errorf("the folder of %s is gone: %s; name another with --dir", s.ShortID, c.View.Folder(s.CWD))
	}
	return s.CWD, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (c *Core) resumeCommand(s *catalog.Session, options LaunchOptions, dir string) (harness.Command, error) {
	if strings.HasPrefix(s.ID, "-") {
		return harness.Command{}, fmt.Errorf("cannot resume %q: %s would read that id as a flag", s.ID, s.Harness.Info().Title)
	}
	command, err := s.Harness.Resume(s.Target(), c.harnessOptions(s.Harness, options.For(s), dir))
	if _, cannot := errors.AsType[*harness.CannotResumeError](err); cannot {
		err = fmt.Errorf("cannot resume %s: %w", s.ShortID, err)
	}
	return command, err
}

func (c *Core) harnessOptions(h harness.Harness, options LaunchOptions, dir string) harness.Options {
	standing := c.Config.Args[h.Info().Name]
	if options.Confined {
		standing = harness.Confine(h, standing)
	}
	return harness.Options{
		Env: c.Env, Dir: dir, Model: options.Model, Permissions: options.Permissions, Prompt: options.Prompt,
		Args: slices.Concat(standing, options.Args),
	}
}

// ResumeLine spells, for a shell, the command that resumes a session once it is not running.
// The session may come from another Core.
func (c *Core) ResumeLine(ctx context.Context, s *catalog.Session) (string, error) {
	ref, err := c.Resolve(ctx, s.Ref())
	if err != nil {
		return "", err
	}
	plan, err := c.PlanResume(ref.Session, LaunchOptions{Force: true})
	if err != nil {
		return "", err
	}
	return plan.ShellLine()
}
