package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/stats"
	"skein/internal/term"
)

const statsHelp = `Show where time and tokens went, by day, project, harness and model.

Time is the stretches between a session's entries, without pauses over ten minutes.
What a fork inherited counts once. A cost is shown only where the CLI recorded one.
--since and --before bound what is counted, also within a session.`

type statsOptions struct {
	filter core.Filter
	by     string
	limit  int
	json   bool
}

// measures returns what the heat map and the bars can show.
func measures() map[string]func(*stats.Row) float64 {
	return map[string]func(*stats.Row) float64{
		"tokens":  func(r *stats.Row) float64 { return float64(r.Tokens.Total()) },
		"time":    func(r *stats.Row) float64 { return r.Active.Seconds() },
		"prompts": func(r *stats.Row) float64 { return float64(r.Prompts) },
		"cost":    func(r *stats.Row) float64 { return r.Cost },
	}
}

func (a *app) statsCommand() *cobra.Command {
	var options statsOptions
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Show where time and tokens went",
		Long:    statsHelp,
		Example: "  skein stats\n  skein stats --since 30d --by time\n  skein stats --cwd . --json",
		Args:    needs(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runStats(cmd.Context(), options) },
	}
	filterFlags(cmd, &options.filter)
	cmd.Flags().StringVar(&options.by, "by", "tokens", "draw and order by `MEASURE`: tokens, time, prompts or cost")
	cmd.Flags().IntVarP(&options.limit, "limit", "n", 7, "draw at most `N` bars in each chart; 0 is all")
	completeFlag(cmd, "by", slices.Sorted(maps.Keys(measures()))...)
	jsonFlag(cmd, &options.json)
	return cmd
}

func (a *app) runStats(ctx context.Context, options statsOptions) error {
	measure := measures()[options.by]
	if measure == nil {
		return fmt.Errorf("--by %q is not a measure; use tokens, time, prompts or cost", options.by)
	} else if err := checkLimit(options.limit); err != nil {
		return err
	}
	c, err := a.open()
	if err != nil {
		return err
	}
	report, err := c.Stats(ctx, options.filter)
	if err != nil {
		return err
	}
	defer a.warnAll(c.Warnings())
	for _, rows := range [][]*stats.Row{report.Projects, report.Harnesses, report.Models} {
		slices.SortStableFunc(rows, func(x, y *stats.Row) int { return cmp.Compare(measure(y), measure(x)) })
	}
	switch {
	case options.json:
		return a.JSON(report.JSON())
	case report.Total.Sessions == 0:
		a.explainEmpty(c, options.filter)
		return nil
	case !a.OutIsTerminal:
		return a.Table(nil, statsRows(report.JSON()))
	}
	page := statsPage{app: a, Stats: report, options: options, measure: measure, now: c.Now}
	a.EndProgress()
	_, err = io.WriteString(a.Out, page.draw())
	return err
}

// statsRows gives a pipe a line for each amount, with the fields of the JSON.
func statsRows(report core.StatsJSON) (rows [][]term.Cell) {
	add := func(kind string, amounts ...core.NamedAmountJSON) {
		for _, a := range amounts {
			name, cost := "-", "-"
			if a.Name != nil {
				name = safetext.Line(*a.Name)
			}
			if a.Cost != nil {
				cost = strconv.FormatFloat(*a.Cost, 'f', -1, 64)
			}
			row := []term.Cell{{Text: kind}, {Text: name}}
			for _, count := range []int64{int64(a.Sessions), a.Prompts, a.ActiveSeconds, a.Tokens.Input, a.Tokens.Output, a.Tokens.CacheRead, a.Tokens.CacheWrite} {
				row = append(row, term.Cell{Text: strconv.FormatInt(count, 10)})
			}
			rows = append(rows, append(row, term.Cell{Text: cost}))
		}
	}
	add("total", core.NamedAmountJSON{AmountJSON: report.Total})
	add("day", report.Days...)
	add("project", report.Projects...)
	add("harness", report.Harnesses...)
	add("model", report.Models...)
	return rows
}
