package core

import (
	"context"
	"fmt"
	"path/filepath"

	"skein/internal/deliver"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/launch"
	"skein/internal/tmux"
)

// Printable returns a command that does all of its work when somebody else runs it.
func Printable(command harness.Command) (harness.Command, error) {
	command, ok := command.Standalone()
	if !ok {
		return command, fmt.Errorf("%s takes this prompt only when skein types it, so no command can hold it; leave out --prompt, or let skein open it", command.Argv[0])
	}
	return command, nil
}

// canType reports what would stop a command's prompt from being typed, if it must be.
func canType(command harness.Command) error {
	if _, ok := command.Standalone(); ok {
		return nil
	}
	if err := tmux.Installed(); err != nil {
		return fmt.Errorf("%s takes this prompt only when skein types it into a pane: %w", command.Argv[0], err)
	}
	return nil
}

// typePrompt gives the agent in this pane its order's prompt, if there is one. It ends with ctx.
func typePrompt(ctx context.Context, order launch.Order) error {
	if order.Typed == "" {
		return nil
	}
	h, err := all.Find(filepath.Base(order.Argv[0]))
	if err != nil {
		return err
	}
	to := deliver.Recipient{Harness: h, Server: tmux.Server{Env: order.Env}, Pane: order.Env.Get("TMUX_PANE"), Address: harness.Address{Env: order.Env}}
	return deliver.First(ctx, to, order.Typed)
}

// ShellLine spells a plan for a shell to run.
func (p Plan) ShellLine() (string, error) {
	command, err := Printable(p.Command)
	return launch.ShellLine(command), err
}
