package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/store"
	"skein/internal/term"
)

type restoreOptions struct{ yes, forget, json bool }

func (a *app) restoreCommand() *cobra.Command {
	var options restoreOptions
	cmd := &cobra.Command{
		Use:   "restore",
		Short: "Bring back the agents lost in a reboot or with a tmux server",
		Long: `Bring back the panes that skein had opened, each on its own session and in its window, and
the other sessions that were last seen running. Agents that were quit or closed are left
out. It shows what it will open and asks first. No prompt is sent.`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runRestore(cmd.Context(), options) },
	}
	cmd.Flags().BoolVarP(&options.yes, "yes", "y", false, "open them all without asking")
	cmd.Flags().BoolVar(&options.forget, "forget", false, "open nothing, and stop offering them")
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON; they are opened only with --yes")
	keepApart(cmd, "yes", "forget")
	return cmd
}

func (a *app) runRestore(ctx context.Context, options restoreOptions) error {
	core.AwaitLost(ctx, a.options.Env)
	c, err := a.open()
	if err != nil {
		return err
	}
	lost, err := c.Lost(ctx)
	if err != nil {
		return err
	}
	if err := a.showLost(c, lost, options); err != nil {
		return err
	}
	switch {
	case len(lost) == 0, options.json && !options.yes && !options.forget:
		return nil
	case options.forget:
		if err = c.Forget(lost...); err == nil {
			a.Hint("Forgot %s. Their sessions can still be resumed.", term.Plural(len(lost), "agent"))
		}
		return err
	case !options.yes:
		if lost, err = a.chooseLost(ctx, lost); err != nil || len(lost) == 0 {
			return err
		}
	}
	results, err := c.Restore(ctx, lost, a.regroup, a.Warn)
	if err != nil {
		return err
	}
	return a.reportRestored(c, results, options.json)
}

func (a *app) showLost(c *core.Core, lost []core.Lost, options restoreOptions) error {
	switch {
	case options.json && options.yes && len(lost) > 0: // the results follow
		return nil
	case options.json:
		return term.JSONArray(a.Streams, lost, func(l core.Lost) core.RestoredJSON { return c.View.RestoredJSON(core.Restored{Lost: l}) })
	case len(lost) == 0:
		a.Hint("There is nothing to restore.")
		return nil
	}
	columns := []term.Column{
		{Header: "#"}, {Header: "NAME", Min: 16}, {Header: "HARNESS"}, {Header: "FOLDER", Min: 12, Fit: term.FitPath, Drop: 1}, {Header: "WINDOW", Min: 10, Drop: 2}, {Header: "NOTE", Min: 16},
	}
	var rows [][]term.Cell
	for i, l := range lost {
		var note term.Cell
		switch {
		case l.Problem != nil:
			note = term.Cell{Text: safetext.Line(l.Problem.Error()), Colour: term.Red}
		case len(l.Launch.LeftOut) > 0:
			note = term.Cell{Text: "without " + strings.Join(l.Launch.LeftOut, " "), Colour: term.Yellow}
		case l.Launch.Member != 0:
			note = term.Cell{Text: "with its group", Colour: term.Dim}
		case l.Launch.ID == 0:
			note = term.Cell{Text: "last seen running", Colour: term.Dim}
		}
		rows = append(rows, []term.Cell{
			{Text: strconv.Itoa(i + 1), Colour: term.Dim}, {Text: l.Name}, {Text: l.Harness.Info().Program, Colour: term.Cyan},
			{Text: a.path(l.Launch.Dir), Colour: term.Blue}, {Text: c.View.Window(l.Launch.Place)}, note,
		})
	}
	return a.Table(columns, rows)
}

func (a *app) chooseLost(ctx context.Context, lost []core.Lost) ([]core.Lost, error) {
	if !a.InIsTerminal {
		return nil, errors.New("there is no terminal to ask on; open them with skein restore --yes")
	}
	for {
		answer, err := a.Ask(ctx, "Open them? [Y/n, or the numbers of some] ")
		switch answer = strings.ToLower(answer); {
		case err != nil, answer == "n", answer == "no":
			return nil, err
		case answer == "", answer == "y", answer == "yes":
			return lost, nil
		}
		if chosen, ok := pickNumbered(lost, answer); ok {
			return chosen, nil
		}
		a.Hint("Answer y, n, or numbers from 1 to %d.", len(lost))
	}
}

func pickNumbered[T any](items []T, answer string) (chosen []T, ok bool) {
	words := strings.Fields(strings.ReplaceAll(answer, ",", " "))
	for i, item := range items {
		others := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == strconv.Itoa(i+1) })
		if len(others) < len(words) {
			chosen, words = append(chosen, item), others
		}
	}
	return chosen, len(words) == 0 && len(chosen) > 0
}

func (a *app) reportRestored(c *core.Core, results []core.Restored, asJSON bool) error {
	var failed int
	var first string
	for _, r := range results {
		switch {
		case errors.Is(r.Problem, core.ErrOpenAlready):
			a.Hint("%s is open already.", r.Name)
		case r.Problem != nil:
			failed++
			a.Warn(fmt.Sprintf("%s was not opened: %v", r.Name, r.Problem))
		default:
			a.sayOpened(r.Opened)
			first = cmp.Or(first, r.Opened.Pane.ID)
		}
	}
	if first != "" {
		a.hintAttach(first)
	}
	if asJSON {
		if err := term.JSONArray(a.Streams, results, c.View.RestoredJSON); err != nil {
			return err
		}
	}
	if failed > 0 {
		return fmt.Errorf("%s could not be restored; skein restore --forget stops offering what is left", term.Plural(failed, "agent"))
	}
	return nil
}

// regroup restores the head of a group.
func (a *app) regroup(ctx context.Context, lost store.Launch) (core.Opened, error) {
	opened, err := a.fleet().Restore(ctx, lost)
	a.warnAll(opened.Warnings)
	a.listFormer(opened)
	return opened.Opened, err
}
