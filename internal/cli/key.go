package cli

import (
	"context"

	"github.com/spf13/cobra"

	"skein/internal/bindings"
	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/tmux"
)

// keyCommand is what tmux's bindings run. tmux would show its output over the pane, so it speaks in the status line.
func (a *app) keyCommand() *cobra.Command {
	return &cobra.Command{
		Use: bindings.KeyCommand + " fork|parent PANE", Hidden: true, Args: needs("ACTION", "PANE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, pane := cmd.Context(), args[1]
			a.options.Env, a.options.Progress = a.options.Env.With([]string{"TMUX_PANE=" + pane}, nil), nil
			server := tmux.Server{Env: a.options.Env}
			warn := func(message string) { _ = server.Say(ctx, pane, "skein: "+safetext.Line(message)) } // nobody may be attached
			if err := a.runKey(ctx, args[0], warn); err != nil {
				warn(err.Error())
			}
			return nil
		},
	}
}

func (a *app) runKey(ctx context.Context, action string, warn func(string)) error {
	c, err := a.open()
	if err != nil {
		return err
	}
	key, err := c.SessionHere(ctx)
	if err != nil {
		return err
	}
	if action == "parent" {
		return c.GoToParent(ctx, key, warn)
	}
	ref, err := c.Resolve(ctx, core.RefOf(key))
	if err != nil {
		return err
	}
	if _, inGroup, err := a.fleet().Fork(ctx, ref, core.DeriveOptions{}); inGroup {
		return err
	}
	derived, err := c.Fork(ctx, ref, core.DeriveOptions{Placement: core.Beside})
	if err != nil {
		return err
	}
	for _, warning := range derived.Warnings {
		warn(warning)
	}
	_, err = c.Launch(ctx, derived.Plan, core.Beside, warn)
	return err
}
