package cli

import (
	"context"

	"github.com/spf13/cobra"

	"skein/internal/core"
)

// deriveOptions are the flags of the commands that make a session from another.
type deriveOptions struct {
	launchOptions
	own        core.DeriveOptions
	joinsGroup bool // if its parent is a delegate of a running one
}

// deriver is one of core's ways to make a session from another.
type deriver func(*core.Core, context.Context, core.Ref, core.DeriveOptions) (core.Derived, error)

func (a *app) deriveFlags(cmd *cobra.Command, options *deriveOptions, printFlag string) {
	cmd.Args, cmd.ValidArgsFunction = needs("REF"), a.completeRef
	launchFlags(cmd, &options.launchOptions)
	flags := cmd.Flags()
	flags.StringVar(&options.own.Name, "name", "", "call the new session `NAME`")
	flags.BoolVar(&options.own.Worktree, "worktree", false, "give it its own git worktree and branch")
	flags.BoolVar(&options.print, printFlag, false, "make the session, and print the command instead of running it")
	flags.BoolVar(&options.json, "json", false, "describe the new session in JSON; it is opened only with --detach")
	keepApart(cmd, printFlag, "detach")
}

func summaryFlags(cmd *cobra.Command, options *core.DeriveOptions) {
	cmd.Flags().Func("keep", "keep the last `N` exchanges word for word beside a summary (default 1)", positive(&options.Keep))
	cmd.Flags().BoolVar(&options.NoModel, "no-model", false, "make the summary a digest, without calling a model")
}

func (a *app) runDerive(cmd *cobra.Command, args []string, derive deriver, options deriveOptions) error {
	args, options.Args = splitAtDash(cmd, args)
	c, ref, err := a.resolve(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	if options.joinsGroup {
		if inGroup, err := a.forkInGroup(cmd.Context(), ref, options); inGroup {
			return err
		}
	}
	derived, err := derive(c, cmd.Context(), ref, a.forCore(options))
	if err != nil {
		return err
	}
	return a.openDerived(cmd.Context(), derived, options.launchOptions)
}

func (a *app) forCore(o deriveOptions) core.DeriveOptions {
	o.own.Asking = func(cli string) { a.Hint("Asking %s for a summary…", cli) }
	o.own.LaunchOptions, o.own.Placement, o.own.Unlaunched = o.LaunchOptions, o.placement(), o.onlyDescribes()
	return o.own
}

func (a *app) openDerived(ctx context.Context, derived core.Derived, options launchOptions) error {
	a.EndProgress()
	if !options.json {
		a.hintAll(derived.Notes)
		return a.launch(ctx, derived.Plan, options)
	}
	a.warnAll(derived.Warnings)
	described := a.opened.View.DerivedJSON(derived)
	if options.detach {
		opened, err := a.opened.Launch(ctx, derived.Plan, core.Detached, a.Warn)
		if err != nil {
			return err
		}
		described.Pane = &opened.Pane.ID
	}
	return a.JSON(described)
}
