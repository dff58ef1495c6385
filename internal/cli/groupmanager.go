package cli

import (
	"context"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/harness/all"
)

func (a *app) groupManagerCommand() *cobra.Command {
	var launching launchOptions
	var cli string
	cmd := &cobra.Command{Use: "manager [GROUP] [flags] [-- ARGS]", Short: "Open a pane for talking about an orchestrator's project"}
	cmd.Flags().StringVar(&cli, "harness", "", "run it on `HARNESS` instead of the orchestrator's")
	reopenFlags(cmd, &launching)
	completeFlag(cmd, "harness", all.Names()...)
	return a.onGroup(cmd, func(ctx context.Context, group string) error {
		h, err := findOptional(cli)
		if err != nil {
			return err
		}
		_, args := splitAtDash(cmd, cmd.Flags().Args())
		opened, err := a.fleet().OpenManager(ctx, group, fleet.ResumeOptions{Harness: h, Prompt: launching.Prompt, Args: args})
		if err != nil {
			return err
		}
		return a.showGroupPane(ctx, opened, opened.Ref, launching)
	})
}
