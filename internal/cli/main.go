package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"skein/internal/osenv"
	"skein/internal/term"
)

// Main runs the process's command line and returns its exit status.
func Main() int {
	paceCollector(0, 0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	env := osenv.Current()
	return Run(ctx, env, term.System(env), os.Args[1:])
}
