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
		Use: "resume [GROUP] [-- ARGS]", Short: "Bring a group back, with its board, history and waiting messages",
		Annotations: map[string]string{passesArgs: "yes"},
	}
	a.onGroup(cmd, func(ctx context.Context, group string) (err error) {
		if cli != "" && !options.Fresh {
			return fmt.Errorf("a conversation stays on its CLI; add --fresh to start a new one on %s", cli)
		}
		if options.Harness, err = findOptional(cli); err != nil {
			return err
		}
		_, options.Args = splitAtDash(cmd, cmd.Flags().Args())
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
	flags.StringVar(&options.Prompt, "prompt", "", "send `TEXT` once it is back")
	flags.BoolVar(&launching.detach, "detach", false, "open it in tmux and return")
	flags.BoolVar(&launching.json, "json", false, "like --detach, and describe the group in JSON")
	completeFlag(cmd, "harness", all.Names()...)
	return cmd
}
