package cli

import (
	"github.com/spf13/cobra"

	"skein/internal/fleet"
)

// superviseCommand is what a group's agents keep running for it.
func (a *app) superviseCommand() *cobra.Command {
	return &cobra.Command{
		Use: fleet.SuperviseCommand + " GROUP", Hidden: true, Args: needs("GROUP"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.fleet().Supervise(cmd.Context(), args[0]) },
	}
}
