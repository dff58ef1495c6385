// Package cli is the command line. A command parses its flags, calls core and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/osenv"
	"skein/internal/safetext"
	"skein/internal/store"
	"skein/internal/term"
)

// The exit statuses.
const (
	exitDone      = 0
	exitNoMatch   = 1
	exitError     = 2
	exitCancelled = 130
)

// errNoMatch ends a search that found nothing, and has said so.
var errNoMatch = errors.New("nothing matched")

// exitStatus passes on the status of a program that has spoken for itself.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// app is what every command shares.
type app struct {
	*term.Streams
	args    []string // as typed
	options core.Options
	opened  *core.Core
}

// Run runs one command line and returns its exit status.
func Run(ctx context.Context, env osenv.Env, streams *term.Streams, args []string) int {
	a := &app{Streams: streams, args: args, options: core.Options{Env: env, Progress: streams.Progress}}
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	a.EndProgress()
	status := a.report(err)
	a.close()
	return status
}

// Commands returns the tree of commands, for documenting it.
func Commands() *cobra.Command {
	return (&app{Streams: &term.Streams{}}).rootCommand()
}

// open looks at the stores, once.
func (a *app) open() (c *core.Core, err error) {
	if a.opened == nil {
		options := a.options
		options.Once = true
		a.opened, err = core.Open(options)
	}
	return a.opened, err
}

// resolve opens the stores and finds what a REF names.
func (a *app) resolve(ctx context.Context, text string) (*core.Core, core.Ref, error) {
	c, err := a.open()
	if err != nil {
		return nil, core.Ref{}, err
	}
	ref, err := c.Resolve(ctx, text)
	if errors.Is(err, core.ErrNoSession) {
		a.warnAll(c.Warnings()) // it may be in what could not be read
	}
	return c, ref, err
}

func (a *app) close() {
	if a.opened != nil {
		if a.opened.Close(); a.opened.KeepProblem != nil {
			a.Warn(a.opened.KeepProblem.Error())
		}
		a.opened = nil
	}
}

// report prints an error, and maps it to an exit status.
func (a *app) report(err error) int {
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE): // a reader that has seen enough is no failure
		return exitDone
	case errors.Is(err, errNoMatch):
		return exitNoMatch
	case errors.Is(err, context.Canceled):
		return exitCancelled
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if child, ok := err.(*exec.ExitError); ok { //nolint:errorlint // only a harness's own status comes unwrapped
		return child.ExitCode()
	}
	fmt.Fprintln(a.Err, a.ErrStyle.Paint(term.Red, "skein:"), safetext.Block(err.Error()))
	if ambiguous, ok := errors.AsType[*core.AmbiguousError](err); ok {
		a.printCandidates(ambiguous)
	}
	return exitError
}

func (a *app) printCandidates(ambiguous *core.AmbiguousError) {
	table := sessionTable{core: a.opened, human: true}
	for _, line := range term.Layout(table.columns(a.Width), table.rows(ambiguous.Candidates), a.Width-2, a.ErrStyle) {
		fmt.Fprintln(a.Err, " ", line)
	}
	if more := ambiguous.Count - len(ambiguous.Candidates); more > 0 {
		a.Hint("  and %s more", term.Count(int64(more)))
	}
	first := ambiguous.Candidates[0]
	a.Hint("Use more of an id, or put the harness first, as in %s:%s", first.Harness.Info().Program, first.ShortID)
}

// resolveKey is resolve for commands that also take a deleted session.
func (a *app) resolveKey(ctx context.Context, text string) (*core.Core, store.Key, error) {
	c, err := a.open()
	if err != nil {
		return nil, store.Key{}, err
	}
	key, err := c.ResolveKey(ctx, text)
	return c, key, err
}
