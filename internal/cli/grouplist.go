package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/term"
)

func (a *app) groupListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List every group, the running ones first", Args: needs(), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			groups, err := a.groups(cmd.Context())
			if err != nil {
				return err
			}
			return printItems(a, groups, asJSON, "There are no groups. Start one with: skein lead HARNESS, or skein group start HARNESS", a.printGroups)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (a *app) printGroups(groups []fleet.Group) error {
	columns := []term.Column{
		{Header: "ID"}, {Header: "STATE", Min: 26}, {Header: "KIND"}, {Header: "HARNESS", Drop: 2}, {Header: "AGENTS", Drop: 3}, {Header: "ACTIVE"},
		{Header: "FOLDER", Min: 12, Fit: term.FitPath, Drop: 1}, {Header: "GOAL", Min: 12},
	}
	var rows [][]term.Cell
	for _, g := range groups {
		rows = append(rows, []term.Cell{
			{Text: g.ID, Colour: term.Yellow}, groupState(g), {Text: g.Kind}, {Text: programOf(g.Harness), Colour: term.Cyan},
			{Text: strconv.Itoa(g.Live()), Colour: term.Dim}, {Text: a.when(g.Active), Colour: term.Dim}, {Text: a.path(g.Dir), Colour: term.Blue}, {Text: orEmpty(g.Goal)},
		})
	}
	err := a.Table(columns, rows)
	for _, g := range groups {
		if g.State != fleet.Running && g.Reason != nil {
			a.Hint("%s: %s. %s", g.ID, *g.Reason, *g.WayOn)
		}
	}
	return err
}
