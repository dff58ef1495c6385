package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/core"
)

func (a *app) compactCommand() *cobra.Command {
	var options deriveOptions
	var text bool
	cmd := &cobra.Command{
		Use:   "compact REF [flags] [-- ARGS]",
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
	keepApart(cmd, "print", "print-command", "detach", "prompt", "worktree", "name")
	summaryFlags(cmd, &options.own)
	return cmd
}
