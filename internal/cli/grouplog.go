package cli

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/safetext"
	"skein/internal/term"
)

func (a *app) groupLogCommand() *cobra.Command {
	const onTerminal = 50
	var asJSON bool
	var last int
	cmd := &cobra.Command{Use: "log [GROUP]", Short: "Print a group's audit history, oldest first"}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().IntVarP(&last, "limit", "n", 0, "show the last `N` events; 0 is all (default 50 on a terminal)")
	return a.onGroup(cmd, func(_ context.Context, group string) error {
		if err := checkLimit(last); err != nil {
			return err
		}
		forPerson := a.OutIsTerminal && !asJSON
		if forPerson && !cmd.Flags().Changed("limit") {
			last = onTerminal
		}
		var lines []string
		damage, err := a.fleet().History(group, last, func(some string) (err error) {
			if forPerson || asJSON {
				lines = slices.AppendSeq(lines, strings.Lines(some))
			} else {
				_, err = io.WriteString(a.Out, some)
			}
			return err
		})
		if damage != "" {
			a.Warn(damage)
		}
		switch {
		case err == nil && asJSON:
			return term.JSONArray(a.Streams, lines, fleet.ParseEvent)
		case err == nil && forPerson:
			if err = a.printEvents(lines); len(lines) == last {
				a.Hint("The last %d events (-n 0 for all; whole in a pipe)", last)
			}
		}
		return err
	})
}

func (a *app) printEvents(lines []string) error {
	rows := make([][]term.Cell, len(lines))
	for i, line := range lines {
		event := fleet.ParseEvent(line)
		rows[i] = []term.Cell{
			{Text: event.Time.Local().Format(time.Stamp), Colour: term.Dim}, {Text: event.Kind, Colour: term.Cyan},
			{Text: orEmpty(event.Actor), Colour: term.Yellow}, {Text: safetext.Line(orEmpty(event.Text))},
		}
	}
	return a.Table([]term.Column{{Header: "TIME"}, {Header: "EVENT"}, {Header: "BY", Min: 12}, {Header: "WHAT", Min: 20}}, rows)
}
