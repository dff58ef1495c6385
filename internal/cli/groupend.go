package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/term"
)

func (a *app) groupEndCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "end [GROUP]", Short: "Close a group's panes; worktrees, branches and sessions stay"}
	yes := cmd.Flags().BoolP("yes", "y", false, "end it without asking")
	return a.onGroup(cmd, func(ctx context.Context, id string) error {
		g, err := a.group(ctx, id)
		if err != nil {
			return err
		} else if g.State != fleet.Running && g.Live() == 0 {
			a.Hint("The group %s is not running.", id)
			return nil
		}
		what := fmt.Sprintf("the %s of %s", g.Kind, id)
		if g.Live() > 0 {
			what += " and its " + term.Plural(g.Live(), g.Noun())
		}
		if err := a.confirm(ctx, *yes, "end "+what); err != nil {
			return err
		}
		if err = a.fleet().End(ctx, id); err == nil {
			a.Hint("Ended %s. Worktrees and branches stay; skein group clean removes those that hold no work.", what)
		}
		return err
	})
}
