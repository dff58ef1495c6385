package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/launch"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/tmux"
)

// passesArgs marks a command whose arguments after "--" go to the harness.
const passesArgs = "passes-args"

type launchOptions struct {
	core.LaunchOptions
	print, json, detach bool
	// beside opens a pane next to this one when inside tmux, in place of replacing the process.
	beside bool
	alone  bool // outside its group
}

// onlyDescribes reports whether the command is to be told, and not run.
func (o launchOptions) onlyDescribes() bool { return o.print || o.json && !o.detach }

func (o launchOptions) placement() core.Placement {
	if o.detach {
		return core.Detached
	} else if o.beside {
		return core.Beside
	}
	return core.InPlace
}

// launchFlags adds the flags of every command that starts a harness.
func launchFlags(cmd *cobra.Command, options *launchOptions) {
	cmd.Annotations = map[string]string{passesArgs: "yes"}
	flags := cmd.Flags()
	flags.StringVar(&options.Dir, "dir", "", "run in `DIR` instead of the session's folder")
	flags.StringVar(&options.Prompt, "prompt", "", "send `TEXT` as the next prompt")
	flags.Var(&options.Permissions, "permissions", "run at `LEVEL`: read-only, ask, edit or all (default: as the session had)")
	flags.BoolVar(&options.detach, "detach", false, "open it in tmux and return")
	completeFlag(cmd, "permissions", session.PermissionNames()...)
	completePath(cmd, "dir", cobra.ShellCompDirectiveFilterDirs)
}

// freshFlags is launchFlags for a command that starts a new conversation.
func freshFlags(cmd *cobra.Command, options *launchOptions, name *string) {
	cmd.Args, cmd.ValidArgs = needs("HARNESS"), all.Names()
	launchFlags(cmd, options)
	flags := cmd.Flags()
	flags.Lookup("dir").Usage = "run in `DIR` instead of this folder"
	flags.Lookup("prompt").Usage = "send `TEXT` as the first prompt"
	flags.StringVar(name, "name", "", "call the session `NAME`")
	flags.StringVar(&options.Model, "model", "", "use `MODEL` instead of the CLI's default")
}

func splitAtDash(cmd *cobra.Command, args []string) (own, passed []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// launch prints a plan or carries it out, as the flags say.
func (a *app) launch(ctx context.Context, plan core.Plan, options launchOptions) error {
	a.warnAll(plan.Warnings)
	if options.onlyDescribes() {
		command, err := core.Printable(plan.Command)
		if err != nil {
			return err
		}
		return a.printCommand(command, options.json)
	}
	opened, err := a.opened.Launch(ctx, plan, options.placement(), a.Warn)
	switch {
	case err != nil:
		return err
	case options.json:
		return a.JSON(a.opened.OpenedAgent(plan, opened).JSON())
	case opened.Pane.ID != "":
		a.announce(opened)
	}
	return nil
}

func (a *app) printCommand(command harness.Command, asJSON bool) error {
	if asJSON {
		return a.JSON(core.CommandAsJSON(command))
	}
	_, err := fmt.Fprintln(a.Out, launch.ShellLine(command))
	return err
}

// announce prints the session's REF, if it has one yet, and says where it opened.
func (a *app) announce(opened core.Opened) {
	if opened.Ref != "" {
		fmt.Fprintln(a.Out, safetext.Line(opened.Ref))
	}
	a.sayOpened(opened)
	a.hintAttach(opened.Pane.ID)
	if opened.Pane.Borderless && !opened.Pane.OwnsBorders {
		a.Hint("This window hides the name on its border. Show it with: tmux set -w pane-border-status top\nTo let skein do that from now on: tmux set -g %s on", tmux.BordersOption)
	}
}

func (a *app) sayOpened(opened core.Opened) {
	a.Hint("Opened %s in pane %s (%s:%d).", opened.Label, opened.Pane.ID, opened.Pane.Session, opened.Pane.WindowIndex)
}

func (a *app) hintAttach(pane string) {
	if !a.opened.Tmux().Inside() {
		a.Hint("See it with: tmux attach -t %s", pane)
	}
}
