package cli

import (
	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/harness/all"
	"skein/internal/worktree"
)

func (a *app) startCommand() *cobra.Command {
	var launching launchOptions
	var options core.StartOptions
	cmd := &cobra.Command{
		Use:        "start HARNESS [flags] [-- ARGS]",
		SuggestFor: []string{"new", "run"},
		Short:      "Open a fresh agent in a tmux pane",
		Long: `Open a fresh agent in a tmux pane: beside this one inside tmux, and otherwise in a
new window, to which this terminal attaches.`,
		Example: "  skein start claude\n  skein start codex --name 'flaky tests' --worktree --prompt 'find out why CI fails'",
		RunE: func(cmd *cobra.Command, args []string) error {
			args, launching.Args = splitAtDash(cmd, args)
			options.LaunchOptions = launching.LaunchOptions
			return a.runStart(cmd, args[0], options, launching)
		},
	}
	freshFlags(cmd, &launching, &options.Name)
	flags := cmd.Flags()
	flags.Lookup("permissions").Usage = "run at `LEVEL`: read-only, ask, edit or all (default: as the CLI is set up)"
	flags.BoolVar(&options.Worktree, "worktree", false, "give it its own git worktree and branch")
	flags.BoolVar(&launching.json, "json", false, "like --detach, and describe the agent in JSON")
	return cmd
}

func (a *app) runStart(cmd *cobra.Command, name string, options core.StartOptions, launching launchOptions) error {
	h, err := all.Find(name)
	if err != nil {
		return err
	}
	c, err := a.open()
	if err != nil {
		return err
	}
	plan, err := c.PlanStart(cmd.Context(), h, options)
	if err != nil {
		return err
	}
	a.warnAll(plan.Warnings)
	if options.Worktree {
		a.Hint("It works in %s, on the branch %s.", a.path(plan.Command.Dir), worktree.BranchAt(c.Env, plan.Command.Dir))
	}
	stays := launching.detach || launching.json || !c.Tmux().Inside() && !a.onTerminal()
	placement := core.Beside
	if stays || !c.Tmux().Inside() {
		placement = core.Detached
	}
	opened, err := c.Launch(cmd.Context(), plan, placement, a.Warn)
	switch {
	case err != nil:
		return err
	case launching.json:
		return a.JSON(c.OpenedAgent(plan, opened).JSON())
	case stays || c.Tmux().Inside():
		a.announce(opened)
		return nil
	}
	if err := c.Tmux().Focus(cmd.Context(), opened.Pane); err != nil {
		return err
	}
	return c.Attach(opened.Pane)
}
