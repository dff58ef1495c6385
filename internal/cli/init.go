package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/bindings"
	"skein/internal/core"
	"skein/internal/launch"
	"skein/internal/safetext"
	"skein/internal/tmux"
)

func (a *app) initCommand() *cobra.Command {
	var without []string
	cmd := &cobra.Command{
		Use:   "init tmux|bash|zsh|fish",
		Short: "Print key bindings for tmux or a shell",
		Long: `Print key bindings. To load them, add a line to a file:

  ~/.tmux.conf                 run-shell 'skein init tmux | tmux source-file -'
  ~/.bashrc                    eval "$(skein init bash)"
  ~/.zshrc                     eval "$(skein init zsh)"
  ~/.config/fish/config.fish   skein init fish | source`,
		Example:   "  skein init tmux --without status,edit",
		Args:      needs("tmux, bash, zsh or fish"),
		ValidArgs: bindings.Targets(),
		RunE: func(_ *cobra.Command, args []string) error {
			script, err := bindings.Script(args[0], without)
			if err != nil {
				return err
			}
			if _, err := launch.Find("skein"); err != nil {
				a.Warn("the bindings run skein by its name, and it is not on PATH")
			}
			_, err = fmt.Fprint(a.Out, script)
			return err
		},
	}
	cmd.Flags().StringSliceVar(&without, "without", nil, "leave out the bindings with these `NAMES`")
	completeFlag(cmd, "without", bindings.Names("tmux")...)
	return cmd
}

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
