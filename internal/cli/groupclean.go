package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/term"
)

func (a *app) groupCleanCommand() *cobra.Command {
	var asJSON, dryRun bool
	cmd := &cobra.Command{
		Use: "clean [GROUP]", Short: "Remove the worktrees and branches that hold no work, and list the rest",
		Long: `Remove each ended agent's worktree and branch, unless it holds anything uncommitted or unmerged.
Without a GROUP, it goes through all groups of this repository.`,
		Args: needs("[GROUP]"), ValidArgsFunction: a.completeGroup,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var group string
			if len(args) > 0 {
				if group, err = a.fleet().Find(cmd.Context(), args[0]); err != nil {
					return err
				}
			}
			cleaned, err := a.fleet().Clean(cmd.Context(), group, dryRun)
			if err != nil {
				return err
			}
			return printItems(a, cleaned, asJSON, "There are no worktrees to clean.", a.printCleaned)
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "only say what would be removed")
	return cmd
}

func (a *app) printCleaned(cleaned []fleet.Cleaned) error {
	var rows [][]term.Cell
	for _, c := range cleaned {
		outcome := term.Cell{Text: "would be removed"}
		if c.KeptFor != nil {
			outcome = term.Cell{Text: fmt.Sprint("kept: ", *c.KeptFor), Colour: term.Yellow}
		} else if c.Removed {
			outcome = term.Cell{Text: "removed", Colour: term.Green}
		}
		rows = append(rows, []term.Cell{
			{Text: c.Group, Colour: term.Dim}, {Text: orEmpty(c.Agent)}, outcome, {Text: orEmpty(c.Branch), Colour: term.Dim}, {Text: a.path(orEmpty(c.Worktree)), Colour: term.Blue},
		})
	}
	return a.Table([]term.Column{
		{Header: "GROUP"}, {Header: "AGENT", Min: 12}, {Header: "OUTCOME", Min: 26}, {Header: "BRANCH", Min: 16, Drop: 1}, {Header: "WORKTREE", Min: 20, Fit: term.FitPath},
	}, rows)
}
