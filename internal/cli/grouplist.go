package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/safetext"
	"skein/internal/term"
)

func (a *app) groups(ctx context.Context) ([]fleet.Group, error) {
	c, err := a.open()
	if err != nil {
		return nil, err
	}
	return a.fleet().Groups(ctx, c)
}

func (a *app) group(ctx context.Context, id string) (fleet.Group, error) {
	c, err := a.open()
	if err != nil {
		return fleet.Group{}, err
	}
	return a.fleet().Describe(ctx, c, id)
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func itself[T any](value T) T { return value }

// when is an age for a person, and a timestamp for a pipe.
func (a *app) when(t time.Time) string {
	if a.OutIsTerminal {
		return term.Age(t, time.Now())
	}
	return core.Timestamp(t)
}

func (a *app) groupListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List every group, the running ones first", Args: needs(), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			groups, err := a.groups(cmd.Context())
			switch {
			case err != nil:
				return err
			case asJSON:
				return term.JSONArray(a.Streams, groups, itself)
			case len(groups) == 0:
				a.Hint("There are no groups. Start one with: skein lead HARNESS, or skein group start HARNESS")
				return nil
			}
			return a.printGroups(groups)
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
			{Text: g.ID, Colour: term.Yellow}, groupState(g), {Text: g.Kind}, {Text: safetext.Line(g.Harness), Colour: term.Cyan},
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

func groupState(g fleet.Group) term.Cell {
	reason, _, _ := strings.Cut(orEmpty(g.Reason), ":")
	switch {
	case g.State == fleet.Running && g.NeedsYou:
		return term.Cell{Text: reason + ", needs you", Colour: term.Highlight}
	case g.State == fleet.Running:
		return term.Cell{Text: reason, Colour: term.Green}
	case g.State == fleet.Resumable:
		return term.Cell{Text: "Resumable"}
	}
	return term.Cell{Text: reason, Colour: term.Red}
}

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
		for _, fact := range [][2]string{
			{"Group", fmt.Sprintf("%s, %s on %s", g.ID, g.Kind, safetext.Line(g.Harness))}, {"State", a.Style.Paint(state.Colour, state.Text)},
			{"Folder", a.path(g.Dir)}, {"Goal", orEmpty(g.Goal)}, {"Merges into", orEmpty(g.Integration)}, {"Tests", s.Test}, {"Permissions", s.Permissions.String()},
			{"Guardrails", fmt.Sprintf("max-agents %d, idle-kill %v, max-spawns-per-hour %d, watchdog %v", s.MaxAgents, s.IdleKill, s.MaxSpawnsPerHour, s.Watchdog)},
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

func (a *app) delegateTable(delegates []fleet.Delegate) (columns []term.Column, rows [][]term.Cell) {
	for _, d := range delegates {
		rows = append(rows, []term.Cell{
			{Text: orEmpty(d.Name)}, {Text: d.Role}, {Text: safetext.Line(d.Harness), Colour: term.Cyan}, {Text: string(d.State)},
			{Text: orEmpty(d.Branch), Colour: term.Dim}, {Text: a.path(orEmpty(d.Worktree)), Colour: term.Blue},
		})
	}
	return []term.Column{
		{Header: "AGENT", Min: 12}, {Header: "ROLE", Drop: 2}, {Header: "HARNESS", Drop: 3}, {Header: "STATE"}, {Header: "BRANCH", Min: 16, Drop: 1},
		{Header: "WORKTREE", Min: 20, Fit: term.FitPath},
	}, rows
}

func (a *app) hintDelegates(delegates []fleet.Delegate) {
	for _, d := range delegates {
		a.Hint("  %s  %s  %s", orEmpty(d.Name), orEmpty(d.Branch), a.path(orEmpty(d.Worktree)))
	}
}
