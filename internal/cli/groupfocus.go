package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) groupFocusCommand() *cobra.Command {
	return a.onGroup(&cobra.Command{Use: "focus [GROUP]", Short: "Go to a running group's lead or orchestrator"}, func(ctx context.Context, group string) error {
		opened, err := a.fleet().Head(ctx, group)
		if err != nil {
			return err
		}
		return a.showGroupPane(ctx, opened, "", launchOptions{})
	})
}
