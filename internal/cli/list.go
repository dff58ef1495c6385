package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/core"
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
	longFlag(cmd, &options.long)
	jsonFlag(cmd, &options.json)
	return cmd
}

func (a *app) defaultLimit() int {
	if a.OutIsTerminal {
		return screenful
	}
	return 0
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

// sayHidden says how many rows --mine, --orchestration and --delegates left out.
func (a *app) sayHidden(hidden int, atLeast bool, shown core.Sides) {
	if hidden == 0 {
		return
	}
	var flags []string
	for i, on := range []bool{shown.Mine, shown.Orchestration, shown.Delegates} {
		if !on {
			flags = append(flags, []string{"--mine", "--orchestration", "--delegates"}[i])
		}
	}
	count := term.Plural(hidden, "session")
	if atLeast {
		count = "At least " + count
	}
	a.Hint("%s hidden; add %s to show them.", count, strings.Join(flags, " and "))
}
