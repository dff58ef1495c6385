package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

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
		}
		return printItems(a, board, asJSON, "The board of "+group+" is empty.", a.printBoard)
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
