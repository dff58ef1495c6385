package cli

import (
	"io"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/harness/all"
)

// hookCommand is what the hooks of a launch run. A CLI acts on a hook's output and
// status, so it prints nothing and never fails.
func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: core.HookCommand + " HARNESS EVENT", Hidden: true, DisableFlagParsing: true,
		Run: func(cmd *cobra.Command, args []string) {
			args = append(args, "", "")
			payload, _ := io.ReadAll(a.In)
			if h, err := all.Find(args[0]); err == nil {
				_ = core.Hear(cmd.Context(), a.options.Env, h, args[1], payload) // the screen still tells the state
			}
		},
	}
}
