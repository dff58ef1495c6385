package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) groupLandCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "land [HELPER|GROUP]", Short: "Merge a helper's branch, or an integration branch, into yours",
		Args: needs("[HELPER]"), ValidArgsFunction: a.completeWork,
		RunE: func(cmd *cobra.Command, args []string) error {
			landed, err := a.fleet().Land(cmd.Context(), strings.Join(args, ""))
			if err != nil {
				return err
			} else if asJSON {
				return a.JSON(landed)
			}
			if landed.Uncommitted {
				a.Warn("its worktree has uncommitted changes, which are not landed")
			}
			if landed.Merged {
				a.Hint("Merged %s into %s.", landed.Branch, landed.Into)
			} else {
				a.Hint("%s has no commit that %s lacks.", landed.Branch, landed.Into)
			}
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
