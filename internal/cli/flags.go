package cli

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/harness/all"
)

func jsonFlag(cmd *cobra.Command, target *bool) {
	cmd.Flags().BoolVar(target, "json", false, "print JSON")
}

func queryFlag(cmd *cobra.Command, query *string) {
	cmd.Flags().StringVarP(query, "query", "q", "", "open the browser with `WORDS` typed")
}

func branchesFlag(cmd *cobra.Command, target *bool) {
	cmd.Flags().BoolVar(target, "branches", false, "include abandoned branches")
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

func budgetFlag(cmd *cobra.Command, budget *int64) {
	cmd.Flags().Func("budget", "the most `TOKENS` of history to carry (default: half of the model's window)", positive(budget))
}

func positive[N int | int64](into *N) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseInt(text, 10, 32)
		if *into = N(n); err != nil || n < 1 {
			return fmt.Errorf("%q is not a whole number from 1 to 2 billion", text)
		}
		return nil
	}
}

func findOptional(name string) (harness.Harness, error) {
	if name == "" {
		return nil, nil
	}
	return all.Find(name)
}

// keepApart refuses a flag together with any of the others. It says so more plainly than cobra's flag groups.
func keepApart(cmd *cobra.Command, flag string, others ...string) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if i := slices.IndexFunc(others, cmd.Flags().Changed); i >= 0 && cmd.Flags().Changed(flag) {
			return fmt.Errorf("--%s does not go with --%s; leave one of them out", flag, others[i])
		} else if earlier != nil {
			return earlier(cmd, args)
		}
		return nil
	}
}

func longFlag(cmd *cobra.Command, target *bool) {
	cmd.Flags().BoolVarP(target, "long", "l", false, "add start, duration, prompts, branch and model")
}
