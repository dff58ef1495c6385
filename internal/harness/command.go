package harness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"skein/internal/osenv"
	"skein/internal/session"
)

// Target is an existing session, as a launch needs it.
type Target struct {
	Source *Source
	ID     string
	CWD    string
	Model  string
	Mode   string
}

// Options are the choices of one launch.
type Options struct {
	Env         osenv.Env
	Dir         string
	Model       string              // "" keeps the session's, or leaves a new one to the CLI's default
	Permissions session.Permissions // zero keeps the session's recorded mode
	Prompt      string
	Args        []string // passed on to the CLI
	Assign      string   // the id for a fresh session, where the CLI takes one; "" picks one at random
}

// Starter is a harness that can open a fresh session.
type Starter interface {
	// Start returns the command that opens one, and the id that it will have: ""
	// where the CLI mints its own. With no level given, the CLI's settings decide.
	// It starts nothing.
	Start(options Options) (command Command, id string, err error)
}

// Command is a program to run. No shell ever sees it.
type Command struct {
	Argv  []string
	Dir   string
	Set   []string // NAME=value
	Unset []string
	// Typed is a prompt that the CLI would lose as an argument, so that it has to be typed into a pane.
	// Untyped, if there are any, are further arguments that deliver it less well.
	Typed   string
	Untyped []string
}

// Standalone returns the command as it runs with nobody to type for it, and whether it can.
func (c Command) Standalone() (Command, bool) {
	if c.Typed != "" && c.Untyped != nil {
		c.Argv, c.Typed, c.Untyped = slices.Concat(c.Argv, c.Untyped), "", nil
	}
	return c, c.Typed == ""
}

// NewCommand starts a command that runs in the launch's folder.
func NewCommand(options Options, argv ...string) Command {
	return Command{Argv: argv, Dir: options.Dir}
}

// Add appends arguments.
func (c *Command) Add(args ...string) { c.Argv = append(c.Argv, args...) }

// Flag appends a flag and its value unless the value is empty, would read as
// another flag, or the person passed that flag themselves.
func (c *Command) Flag(options Options, value string, names ...string) {
	if value != "" && value[0] != '-' && !options.Passes(names...) {
		c.Add(names[0], value)
	}
}

// Finish appends the person's own arguments, then the prompt, which "--" keeps from being read as a flag.
func (c *Command) Finish(options Options) {
	if c.Add(options.Args...); options.Prompt != "" {
		c.Add("--", options.Prompt)
	}
}

// Passes reports whether the person's own arguments hold one of the flags.
func (o Options) Passes(flags ...string) bool {
	for _, arg := range o.Args {
		for _, flag := range flags {
			if arg == flag || strings.HasPrefix(arg, flag+"=") {
				return true
			}
		}
	}
	return false
}

// UseRoot makes the CLI open the store that a session was found in, whatever
// environment the command ends up in. fallback is its store with variable unset.
func (c *Command) UseRoot(env osenv.Env, variable, root, fallback string) {
	switch {
	case root != env.Abs(fallback), env.Get(variable) != "" && env.Path(variable, "") == root:
		c.Set = append(c.Set, variable+"="+root)
	case env.Get(variable) != "":
		c.Unset = append(c.Unset, variable)
	}
}

// NewID returns an id for a session, or "" if the person's own arguments choose one by any of the flags.
func (o Options) NewID(flags ...string) string {
	if o.Passes(flags...) {
		return ""
	}
	return cmp.Or(o.Assign, uuid.NewString())
}

// UnsupportedError reports that a CLI cannot be held to a permission level.
type UnsupportedError struct {
	Harness string
	Level   session.Permissions
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("%s cannot be held to %q permissions; allow it everything with --permissions all", e.Harness, e.Level)
}

// CannotResumeError reports a session that its CLI will not open.
type CannotResumeError struct{ Reason string }

func (e *CannotResumeError) Error() string { return e.Reason }

// RefuseOldFormat is the answer to resuming a session of a format that its CLI has left behind.
func RefuseOldFormat(cli string) error {
	return &CannotResumeError{Reason: cli + " no longer opens sessions of its format; skein carry continues it"}
}
