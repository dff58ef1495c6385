package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/harness"
	"skein/internal/safetext"
	"skein/internal/term"
	"skein/internal/tmux"
)

func (a *app) agentsCommand() *cobra.Command {
	var asJSON, status bool
	cmd := &cobra.Command{
		Use:        "agents",
		SuggestFor: []string{"status", "ps"},
		Short:      "List the agents open in tmux, the most urgent first",
		Args:       needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := tmux.Installed(); err != nil {
				return err
			}
			if status {
				return a.runAgentStatus(cmd.Context())
			}
			return a.runAgents(cmd.Context(), asJSON)
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&status, "status", false, "print only how many need you, for a status line; nothing if none does")
	keepApart(cmd, "json", "status")
	return cmd
}

func (a *app) runAgentStatus(ctx context.Context) error {
	c, err := a.open()
	if err != nil {
		return err
	}
	count, err := c.NeedingYou(ctx)
	if count == 1 {
		fmt.Fprintln(a.Out, "● 1 needs you ")
	} else if count > 1 {
		fmt.Fprintf(a.Out, "● %d need you \n", count)
	}
	return err
}

func (a *app) runAgents(ctx context.Context, asJSON bool) error {
	c, err := a.open()
	if err != nil {
		return err
	}
	agents, err := c.Agents(ctx)
	if err != nil {
		return err
	}
	a.warnAll(c.Warnings())
	if asJSON {
		return term.JSONArray(a.Streams, agents, core.Agent.JSON)
	}
	if len(agents) == 0 {
		a.Hint("No agent is open in tmux. Open one with: skein start HARNESS")
		return nil
	}
	columns := []term.Column{
		{Header: "STATE"}, {Header: "NAME", Min: 16}, {Header: "HARNESS", Drop: 1}, {Header: "PANE"},
		{Header: "FOLDER", Min: 12, Fit: term.FitPath, Drop: 3}, {Header: "BRANCH", Min: 10, Drop: 4}, {Header: "ACTIVE", Drop: 2}, {Header: "DOING", Min: 16},
	}
	var rows [][]term.Cell
	for _, agent := range agents {
		rows = append(rows, a.agentRow(c, agent))
	}
	return a.Table(columns, rows)
}

func (a *app) agentRow(c *core.Core, agent core.Agent) []term.Cell {
	colours := map[harness.State]term.Colour{
		harness.NeedsYou: term.Highlight, harness.Finished: term.Green, harness.Working: term.Yellow, harness.Exited: term.Dim,
	}
	state, pane, folder, active := string(agent.State), agent.Pane.ID, agent.CWD, core.Timestamp(agent.Since)
	if a.OutIsTerminal {
		state, folder, active = agent.State.Words(), c.Env.Tilde(folder), term.Age(agent.Since, c.Now)
		pane = agent.Pane.Session + ":" + strconv.Itoa(agent.Pane.WindowIndex) + "." + strconv.Itoa(agent.Pane.Index)
	}
	if agent.Held > 0 {
		agent.Detail = fmt.Sprintf("%s held: %s", term.Plural(agent.Held, "message"), agent.HeldFor)
	}
	if a.OutIsTerminal && agent.Under {
		agent.Name = "↳ " + agent.Name
	} else if a.OutIsTerminal && agent.Heads() {
		agent.Name = fleet.Chip(agent.Membership) + " " + agent.Name
	}
	return []term.Cell{
		{Text: state, Colour: colours[agent.State]}, {Text: agent.Name}, {Text: agent.Harness.Info().Program, Colour: term.Cyan}, {Text: safetext.Line(pane)},
		{Text: safetext.Line(folder), Colour: term.Blue}, {Text: safetext.Line(agent.Branch), Colour: term.Dim}, {Text: active, Colour: term.Dim}, {Text: agent.Detail},
	}
}
