package cli

import (
	"context"

	"github.com/spf13/cobra"

	"skein/internal/core"
)

func (a *app) forkCommand() *cobra.Command {
	options := deriveOptions{launchOptions: launchOptions{beside: true}, joinsGroup: true}
	cmd := &cobra.Command{
		Use:   "fork REF [flags] [-- ARGS]",
		Short: "Open a copy of a conversation, from its end or an earlier entry",
		Long: `Open a copy of a conversation with the same CLI, folder, model and permissions.
The original is left as it is, running or not. Inside tmux the fork opens beside this pane.

With ID:ENTRY, as log and search print it, the model sees everything up to that entry and nothing after.`,
		Example: "  skein fork .\n  skein fork 3f9a --name 'try sqlite' --worktree\n  skein fork 3f9a:7c21e0b4",
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runDerive(cmd, args, (*core.Core).Fork, options)
		},
	}
	a.deriveFlags(cmd, &options, "print")
	cmd.Flags().BoolVar(&options.alone, "alone", false, "fork an agent of a running group out of that group")
	return cmd
}

// forkInGroup forks a delegate's session into its running group, and reports false for any other.
func (a *app) forkInGroup(ctx context.Context, ref core.Ref, options deriveOptions) (bool, error) {
	if options.alone {
		return false, nil
	}
	opened, inGroup, err := a.fleet().Fork(ctx, ref, a.forCore(options))
	if !inGroup || err != nil {
		return inGroup, err
	}
	return true, a.showGroupPane(ctx, opened, opened.Ref, options.launchOptions)
}
