package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) groupForgetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "forget GROUP", Short: "Delete a stopped group's record; worktrees, branches and sessions stay"}
	yes := cmd.Flags().BoolP("yes", "y", false, "forget it without asking")
	a.onGroup(cmd, func(ctx context.Context, group string) error {
		if err := a.confirm(ctx, *yes, "delete the roster, board and audit history of "+group); err != nil {
			return err
		}
		return a.fleet().Forget(ctx, group)
	})
	cmd.Args = needs("GROUP")
	return cmd
}
