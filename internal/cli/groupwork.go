package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/term"
)

func (a *app) completeWork(cmd *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	groups, _ := a.groups(cmd.Context())
	for _, g := range groups {
		if g.Orchestrated() && len(args) == 0 {
			offers = append(offers, cobra.CompletionWithDesc(g.ID, orEmpty(g.Integration)))
		}
		for _, d := range g.Delegates {
			switch {
			case d.Branch == nil || len(args) > 0:
			case isPlainWord(orEmpty(d.Name)):
				offers = append(offers, cobra.CompletionWithDesc(*d.Name, *d.Branch))
			default:
				offers = append(offers, cobra.CompletionWithDesc(*d.Branch, orEmpty(d.Name)))
			}
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) groupDiffCommand() *cobra.Command {
	var asJSON, stat bool
	cmd := &cobra.Command{
		Use: "diff [HELPER|GROUP]", Short: "Show a helper's work, or what an integration branch adds",
		Args: needs("[HELPER]"), ValidArgsFunction: a.completeWork,
		RunE: func(cmd *cobra.Command, args []string) error {
			diff, err := a.fleet().Diff(cmd.Context(), strings.Join(args, ""), stat)
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.JSON(map[string]string{"diff": diff})
			case diff == "":
				a.Hint("There are no changes.")
				return nil
			}
			return a.Pager(a.options.Env).Show(cmd.Context(), 0, func(_ context.Context, out io.Writer) error {
				_, err := io.WriteString(out, a.paintDiff(diff))
				return err
			})
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&stat, "stat", false, "only count the changes in each file")
	return cmd
}

func (a *app) paintDiff(diff string) string {
	colours := map[string]term.Colour{"+": term.Green, "-": term.Red, "@": term.Cyan, "d": term.Bold}
	var painted strings.Builder
	for line := range strings.SplitSeq(diff, "\n") {
		painted.WriteString(a.Style.Paint(colours[line[:min(1, len(line))]], line) + "\n")
	}
	return painted.String()
}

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
			switch {
			case err != nil:
				return err
			case asJSON:
				return term.JSONArray(a.Streams, cleaned, itself)
			case len(cleaned) == 0:
				a.Hint("There are no worktrees to clean.")
				return nil
			}
			return a.printCleaned(cleaned)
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
