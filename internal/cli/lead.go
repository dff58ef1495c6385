package cli

import "github.com/spf13/cobra"

func (a *app) leadCommand() *cobra.Command {
	return a.headCommand(false, &cobra.Command{
		Use:   "lead HARNESS [flags] [-- ARGS]",
		Short: "Open an agent whose helpers are panes that you can watch",
		Long: `Open your agent as a lead, in a tmux window of its own. Its subagents are off. It delegates
to helpers, which open as panes beside it, each in its own git worktree, and report back to it.`,
		Example: "  skein lead claude\n  skein lead codex --permissions edit --max-agents 2 --prompt 'split up the migration'",
	})
}
