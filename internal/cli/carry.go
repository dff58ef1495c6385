package cli

import (
	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/harness/all"
)

func (a *app) carryCommand() *cobra.Command {
	var options deriveOptions
	var to string
	cmd := &cobra.Command{
		Use:   "carry REF [--to HARNESS] [flags] [-- ARGS]",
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
