package cli

import (
	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/mcp"
)

const mcpHelp = `Serve your sessions to an agent, over MCP on standard input and output.

The tools search_sessions, list_sessions and read_session only read. They see the
sessions of the working folder's repository and its worktrees, with secrets masked.`

func (a *app) mcpCommand() *cobra.Command {
	var options mcp.Options
	var group bool
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Let an agent search and read your sessions",
		Long:    mcpHelp,
		Example: "  claude mcp add --scope user skein -- skein mcp\n  codex mcp add skein -- skein mcp",
		Args:    needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.InIsTerminal {
				a.Hint("This is a server for an agent CLI to start; see skein mcp --help. Ctrl-D ends it.")
			}
			if group {
				a.options.Env = core.LaunchedWith(a.options.Env)
				f := fleet.ForAgent(a.options)
				go f.KeepSupervised(cmd.Context())
				return mcp.Serve(cmd.Context(), mcp.NewGroupServer(f, buildVersion()), a.In, a.Out)
			}
			options.Core, options.Version = a.options, buildVersion()
			return mcp.Serve(cmd.Context(), mcp.NewServer(options), a.In, a.Out)
		},
	}
	cmd.Flags().BoolVar(&options.Everywhere, "everywhere", false, "serve the sessions of every folder")
	cmd.Flags().BoolVar(&group, fleet.ServerFlag, false, "serve the tools of the group's agent that started this")
	_ = cmd.Flags().MarkHidden(fleet.ServerFlag) // fails only for an unknown flag
	return cmd
}
