package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/launch"
	"skein/internal/term"
)

// paneCommand is what tmux runs in a pane that skein opens.
func (a *app) paneCommand() *cobra.Command {
	return &cobra.Command{
		Use: launch.PaneCommand + " PIPE", Hidden: true, Args: needs("PIPE"),
		RunE: func(_ *cobra.Command, args []string) error {
			end, err := core.RunPane(a.options.Env, args[0])
			if err != nil {
				return err
			}
			if end.Unsent != nil {
				a.Warn("the prompt was not sent: " + end.Unsent.Error())
			}
			if end.Status != 0 {
				a.Hint("\n%s ended with status %d.", end.Program, end.Status)
			}
			if end.Resume != "" {
				fmt.Fprintf(a.Out, "\nResume it with:\n  %s\n\n", a.Style.Paint(term.Bold, end.Resume))
			}
			return exitStatus(end.Status)
		},
	}
}
