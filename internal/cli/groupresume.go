package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/harness/all"
)

func (a *app) groupResumeCommand() *cobra.Command {
	var options fleet.ResumeOptions
	var launching launchOptions
	var cli string
	cmd := &cobra.Command{
		Use: "resume [GROUP] [flags] [-- ARGS]", Short: "Bring a group back, with its board, history and waiting messages",
	}
	a.onGroup(cmd, func(ctx context.Context, group string) (err error) {
		if cli != "" && !options.Fresh {
			return fmt.Errorf("a conversation stays on its CLI; add --fresh to start a new one on %s", cli)
		}
		if options.Harness, err = findOptional(cli); err != nil {
			return err
		}
		_, options.Args = splitAtDash(cmd, cmd.Flags().Args())
		options.Prompt = launching.Prompt
		opened, err := a.fleet().Resume(ctx, group, options)
		if obstacle, ok := errors.AsType[*fleet.CannotResumeError](err); ok && obstacle.State == fleet.Running && !options.Fresh && options.Prompt == "" {
			a.Hint("%s.", obstacle.Reason)
			opened, err = a.fleet().Head(ctx, group)
		}
		if err != nil {
			return err
		}
		return a.showGroupPane(ctx, opened, group, launching)
	})
	flags := cmd.Flags()
	flags.BoolVar(&options.Fresh, "fresh", false, "start a new conversation, which takes over the board and roster")
	flags.StringVar(&cli, "harness", "", "with --fresh, start it on `HARNESS`")
	reopenFlags(cmd, &launching)
	completeFlag(cmd, "harness", all.Names()...)
	return cmd
}
