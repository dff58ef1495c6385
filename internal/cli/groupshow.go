package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/term"
)

func (a *app) groupShowCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "show [GROUP]", Short: "Show a group's settings, question and agents"}
	jsonFlag(cmd, &asJSON)
	return a.onGroup(cmd, func(ctx context.Context, id string) error {
		g, err := a.group(ctx, id)
		if err != nil {
			return err
		} else if asJSON {
			return a.JSON(g)
		}
		s := g.Settings
		state := groupState(g)
		if g.State != fleet.Running && g.Reason != nil {
			state.Text = *g.Reason + ". " + *g.WayOn
		}
		goal := orEmpty(g.Goal)
		if a.OutIsTerminal { // it is a whole prompt
			goal = term.Fit(goal, max(a.Width-13, 1))
		}
		for _, fact := range [][2]string{
			{"Group", fmt.Sprintf("%s, %s on %s", g.ID, g.Kind, programOf(g.Harness))}, {"State", a.Style.Paint(state.Colour, state.Text)},
			{"Folder", a.path(g.Dir)}, {"Goal", goal}, {"Merges into", orEmpty(g.Integration)}, {"Tests", s.Test}, {"Permissions", s.Permissions.String()},
			{"Guardrails", fmt.Sprintf("max-agents %d, idle-kill %s, max-spawns-per-hour %d, watchdog %s", s.MaxAgents, minutesOrOff(s.IdleKill), s.MaxSpawnsPerHour, minutesOrOff(s.Watchdog))},
			{"Asks you", orEmpty(g.Question)},
		} {
			if fact[1] != "" {
				fmt.Fprintf(a.Out, "%s %s\n", a.Style.Paint(term.Dim, fmt.Sprintf("%-12s", fact[0])), fact[1])
			}
		}
		if len(g.Delegates) == 0 {
			return nil
		}
		fmt.Fprintln(a.Out)
		return a.Table(a.delegateTable(g.Delegates))
	})
}

func minutesOrOff(minutes float64) string {
	if minutes == 0 {
		return "off"
	}
	return fmt.Sprint(minutes, " min")
}

func (a *app) delegateTable(delegates []fleet.Delegate) (columns []term.Column, rows [][]term.Cell) {
	for _, d := range delegates {
		rows = append(rows, []term.Cell{
			{Text: orEmpty(d.Name)}, {Text: d.Role}, {Text: programOf(d.Harness), Colour: term.Cyan}, {Text: string(d.State)},
			{Text: orEmpty(d.Branch), Colour: term.Dim}, {Text: a.path(orEmpty(d.Worktree)), Colour: term.Blue},
		})
	}
	return []term.Column{
		{Header: "AGENT", Min: 12}, {Header: "ROLE", Drop: 2}, {Header: "HARNESS", Drop: 3}, {Header: "STATE"}, {Header: "BRANCH", Min: 16, Drop: 1},
		{Header: "WORKTREE", Min: 20, Fit: term.FitPath},
	}, rows
}
