package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"skein/internal/demo"
	"skein/internal/tui"
)

func (a *app) demoCommand() *cobra.Command {
	options := tui.Options{Demo: true}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the browser on a small made-up sample",
		Long:  "Open the browser on made-up sessions in a temporary folder, which is removed afterwards.\nIt reads none of your sessions and starts no agent.",
		Args:  needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !a.canBrowse() {
				return errNoTerminal
			}
			home, err := os.MkdirTemp("", "skein-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(home)                                         //nolint:errcheck // it is in the temporary folder
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP) // a closed terminal must not leave the folder behind
			defer stop()
			options.Core.View = a.options.View
			if options.Core.Env, err = demo.Write(ctx, home); err != nil {
				return err
			}
			if err = a.browse(ctx, options); errors.Is(err, context.Canceled) && ctx.Err() == nil {
				return nil // there was nothing to choose
			}
			return err
		},
	}
	queryFlag(cmd, &options.Query)
	return cmd
}
