package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/harness/all"
	"skein/internal/term"
)

const screenful = 20

type listOptions struct {
	filter     core.Filter
	limit      int
	long, json bool
}

func (a *app) listCommand() *cobra.Command {
	var options listOptions
	cmd := &cobra.Command{
		Use:        "list",
		SuggestFor: []string{"sessions", "history"},
		Aliases:    []string{"ls"},
		Short:      "List sessions, newest activity first",
		Example:    "  skein list --cwd . --since 7d\n  skein list --file src/tax.py\n  skein list --harness codex --json",
		Args:       needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("limit") && !options.json {
				options.limit = a.defaultLimit()
			}
			return a.runList(cmd.Context(), options)
		},
	}
	filterFlags(cmd, &options.filter)
	cmd.Flags().IntVarP(&options.limit, "limit", "n", 0, "show at most `N`; 0 is all (default 20 on a terminal)")
	cmd.Flags().BoolVarP(&options.long, "long", "l", false, "add start, duration, prompts, branch and model")
	jsonFlag(cmd, &options.json)
	return cmd
}

func (a *app) defaultLimit() int {
	if a.OutIsTerminal {
		return screenful
	}
	return 0
}

func filterFlags(cmd *cobra.Command, filter *core.Filter) {
	flags := cmd.Flags()
	flags.StringArrayVar(&filter.Dirs, "cwd", nil, "only sessions in `DIR` or below it")
	flags.StringSliceVar(&filter.Harnesses, "harness", nil, "only sessions of the harness `NAME`")
	flags.StringSliceVar(&filter.States, "state", nil, "only sessions in `STATE`: running, resumable or unknown")
	flags.StringArrayVar(&filter.Files, "file", nil, "only sessions that edited `PATH`")
	flags.StringArrayVar(&filter.Branches, "branch", nil, "only sessions on a git branch that contains `NAME`")
	flags.StringVar(&filter.Since, "since", "", "only sessions active since `WHEN`: 90m, 24h, 7d or a date")
	flags.StringVar(&filter.Before, "before", "", "only sessions last active before `WHEN`")
	flags.BoolVarP(&filter.Archived, "all", "a", false, "include archived sessions")
	flags.BoolVar(&filter.Sides.Mine, "mine", false, "only your own sessions and your leads'")
	flags.BoolVar(&filter.Sides.Orchestration, "orchestration", false, "only orchestrators' sessions")
	flags.BoolVar(&filter.Sides.Delegates, "delegates", false, "only sessions of helpers, workers and other delegates; adds to --mine and --orchestration")
	completeFlag(cmd, "harness", all.Names()...)
	completeFlag(cmd, "state", string(catalog.Running), string(catalog.Resumable), string(catalog.Unknown))
	completeFlag(cmd, "since", "90m", "24h", "7d")
	completePath(cmd, "cwd", cobra.ShellCompDirectiveFilterDirs)
	completePath(cmd, "file", cobra.ShellCompDirectiveDefault)
}

func checkLimit(limit int) error {
	if limit < 0 {
		return fmt.Errorf("--limit %d is negative; use a count, or 0 for all", limit)
	}
	return nil
}

func (a *app) runList(ctx context.Context, options listOptions) error {
	if err := checkLimit(options.limit); err != nil {
		return err
	}
	if a.options.HostChoice.IsSet() {
		return a.runAcross(ctx, searchOptions{core.SearchOptions{Filter: options.filter, Limit: options.limit}, options.long, options.json})
	}
	c, err := a.open()
	if err != nil {
		return err
	}
	listing, err := c.List(ctx, options.filter, options.limit)
	if err != nil {
		return err
	}
	table := sessionTable{core: c, long: options.long, human: a.OutIsTerminal}
	if options.json {
		err = term.JSONArray(a.Streams, listing.Sessions, c.View.JSON)
	} else if listing.Total > 0 {
		err = table.print(a.Streams, listing.Sessions)
	}
	a.warnAll(c.Warnings())
	a.sayHidden(listing.Hidden, false, options.filter.Sides)
	switch {
	case listing.Total == 0:
		a.explainEmpty(c, options.filter)
	case a.OutIsTerminal && !options.json:
		a.listFooter(listing)
	}
	return err
}

func (a *app) listFooter(listing core.Listing) {
	count := term.Plural(listing.Total, "session")
	if len(listing.Sessions) < listing.Total {
		count = fmt.Sprintf("%d of %s (-n 0 for all)", len(listing.Sessions), count)
	}
	a.Hint("\n%s\nNext: skein show ID · skein resume ID · skein search WORDS", count)
}

func (a *app) explainEmpty(c *core.Core, filter core.Filter) {
	if total := len(c.Catalog.Sessions()); total > 0 && filter.IsNarrowing() {
		a.Hint("None of the %s passes these filters.", term.Plural(total, "session"))
		return
	} else if total > 0 {
		a.Hint("Every session is archived; --all lists them.")
		return
	}
	a.Hint("No sessions found. skein looked in:")
	for _, store := range c.Catalog.Stores {
		a.Hint("  %-12s %s", store.Harness.Info().Title, c.Env.Tilde(store.Root))
	}
	a.Hint("skein doctor tells more.")
}
