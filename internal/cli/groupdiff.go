package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/term"
)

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
			return a.page(cmd.Context(), a.paintDiff(diff))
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
