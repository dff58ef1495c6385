package cli

import (
	"context"

	"github.com/spf13/cobra"

	"skein/internal/harness/all"
)

func (a *app) groupManagerCommand() *cobra.Command {
	var launching launchOptions
	var cli string
	cmd := &cobra.Command{Use: "manager [GROUP]", Short: "Open a pane for talking about an orchestrator's project"}
	cmd.Flags().StringVar(&cli, "harness", "", "run it on `HARNESS` instead of the orchestrator's")
	cmd.Flags().BoolVar(&launching.detach, "detach", false, "open it in tmux and return")
	completeFlag(cmd, "harness", all.Names()...)
	return a.onGroup(cmd, func(ctx context.Context, group string) error {
		h, err := findOptional(cli)
		if err != nil {
			return err
		}
		opened, err := a.fleet().OpenManager(ctx, group, h)
		if err != nil {
			return err
		}
		return a.showGroupPane(ctx, opened, opened.Ref, launching)
	})
}
