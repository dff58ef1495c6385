package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/safetext"
	"skein/internal/store"
	"skein/internal/term"
)

func (a *app) groupBoardCommand() *cobra.Command {
	var asJSON bool
	var number int
	cmd := &cobra.Command{Use: "board [GROUP]", Short: "Print an orchestrator's tasks"}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().IntVarP(&number, "task", "t", 0, "print the task `ID` whole, with its notes")
	return a.onGroup(cmd, func(ctx context.Context, group string) error {
		board, err := a.fleet().Board(ctx, group)
		chosen := slices.IndexFunc(board, func(task fleet.Task) bool { return task.ID == number })
		switch {
		case err != nil:
			return err
		case number != 0 && chosen < 0:
			return fmt.Errorf("the board of %s has no task %d", group, number)
		case number != 0 && asJSON:
			return a.JSON(board[chosen])
		case number != 0:
			return a.printTask(board[chosen])
		case asJSON:
			return term.JSONArray(a.Streams, board, itself)
		case len(board) == 0:
			a.Hint("The board of %s is empty.", group)
			return nil
		}
		return a.printBoard(board)
	})
}

func (a *app) printBoard(board []fleet.Task) error {
	columns := []term.Column{
		{Header: "ID"}, {Header: "STATUS"}, {Header: "TITLE", Min: 24}, {Header: "ASSIGNEE", Min: 10}, {Header: "BRANCH", Min: 12, Drop: 3},
		{Header: "REVIEW", Drop: 1}, {Header: "LAST NOTE", Min: 16, Drop: 2},
	}
	colours := map[store.Status]term.Colour{
		store.InProgress: term.Yellow, store.InReview: term.Magenta, store.Ready: term.Cyan, store.Done: term.Green, store.Stuck: term.Red,
	}
	rows := make([][]term.Cell, len(board))
	for i, task := range board {
		var note string
		if len(task.Notes) > 0 {
			note = safetext.Line(orEmpty(task.Notes[len(task.Notes)-1].Text))
		}
		rows[i] = []term.Cell{
			{Text: strconv.Itoa(task.ID), Colour: term.Dim}, {Text: string(task.Status), Colour: colours[task.Status]}, {Text: orEmpty(task.Title)},
			{Text: orEmpty(task.Assignee)}, {Text: orEmpty(task.Branch), Colour: term.Blue}, {Text: task.Review()}, {Text: note, Colour: term.Dim},
		}
	}
	return a.Table(columns, rows)
}

func (a *app) printTask(task fleet.Task) error {
	facts := slices.DeleteFunc([]string{string(task.Status), orEmpty(task.Assignee), orEmpty(task.Branch), task.Review()}, func(fact string) bool { return fact == "" })
	page := fmt.Sprintf("%s\n%s\n", a.Style.Paint(term.Bold, fmt.Sprintf("%d  %s", task.ID, orEmpty(task.Title))), strings.Join(facts, " · "))
	if task.Detail != nil {
		page += "\n" + *task.Detail + "\n"
	}
	for _, note := range task.Notes {
		page += fmt.Sprintf("\n%s\n%s\n", a.Style.Paint(term.Dim, a.when(note.Time)+"  "+orEmpty(note.Author)), orEmpty(note.Text))
	}
	_, err := io.WriteString(a.Out, page)
	return err
}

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
