package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/harness/all"
)

func (a *app) carryCommand() *cobra.Command {
	var options deriveOptions
	var to string
	cmd := &cobra.Command{
		Use:   "carry REF [--to HARNESS] [-- ARGS]",
		Short: "Continue a conversation in a fresh session, or in another CLI",
		Long: `Write a conversation, with its tool calls and their results, as the history of a fresh session, and open that.
Secrets are masked when the harness changes. A history over the budget is compacted first, by the destination's CLI.`,
		Example: "  skein carry . --to codex\n  skein carry 3f9a --to pi --permissions all\n  skein carry 3f9a --budget 20000",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("to") {
				if options.own.To, err = all.Find(to); err != nil {
					return err
				}
			}
			return a.runDerive(cmd, args, (*core.Core).Carry, options)
		},
	}
	a.deriveFlags(cmd, &options, "print")
	cmd.Flags().StringVar(&to, "to", "", "start it in `HARNESS` (default: the session's own)")
	completeFlag(cmd, "to", all.Names()...)
	budgetFlag(cmd, &options.own.Budget)
	summaryFlags(cmd, &options.own)
	return cmd
}

func (a *app) compactCommand() *cobra.Command {
	var options deriveOptions
	var text bool
	cmd := &cobra.Command{
		Use:   "compact REF [-- ARGS]",
		Short: "Continue from a summary and the latest exchange",
		Long: `Continue in a new session that holds a summary of the older turns, and the latest exchange word for word.
The session's own CLI writes the summary, headless and with its tools off. If that fails, a digest is used.`,
		Example: "  skein compact 3f9a\n  skein compact . --keep 3\n  skein resume 3f9a --prompt \"$(skein compact 'try sqlite' --print)\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			if !text {
				return a.runDerive(cmd, args, (*core.Core).Compact, options)
			}
			c, ref, err := a.resolve(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			compacted, err := c.CompactText(cmd.Context(), ref, a.forCore(options))
			if a.EndProgress(); err != nil {
				return err
			}
			if a.warnAll(compacted.Warnings); options.json {
				return a.JSON(compacted)
			}
			a.hintAll(compacted.Notes)
			_, err = fmt.Fprintln(a.Out, compacted.Text)
			return err
		},
	}
	a.deriveFlags(cmd, &options, "print-command")
	cmd.Flags().BoolVar(&text, "print", false, "print the text, and make no session")
	for _, launching := range [...]string{"print-command", "detach", "prompt", "worktree", "name"} {
		cmd.MarkFlagsMutuallyExclusive("print", launching)
	}
	summaryFlags(cmd, &options.own)
	return cmd
}

func summaryFlags(cmd *cobra.Command, options *core.DeriveOptions) {
	cmd.Flags().Func("keep", "keep the last `N` exchanges word for word beside a summary (default 1)", positive(&options.Keep))
	cmd.Flags().BoolVar(&options.NoModel, "no-model", false, "make the summary a digest, without calling a model")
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
