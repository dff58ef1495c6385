package cli

import "github.com/spf13/cobra"

func (a *app) groupStartCommand() *cobra.Command {
	return a.headCommand(true, &cobra.Command{
		Use:   "start HARNESS [flags] [-- ARGS]",
		Short: "Open an orchestrator, which runs a project from a task board",
		Long: `Open an orchestrator. It keeps a task board, delegates to workers and has their work reviewed.
Approved work merges into the group's integration branch, which you land with skein group land.`,
		Example: "  skein group start claude --permissions edit --test 'go test ./...' --prompt 'add CSV export'",
	})
}
