package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/bindings"
	"skein/internal/launch"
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
