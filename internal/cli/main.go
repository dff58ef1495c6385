package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"skein/internal/osenv"
	"skein/internal/term"
)

// Main runs the process's command line and returns its exit status.
func Main() int {
	// Never touched, so it takes no memory, but it puts off the first garbage
	// collection until after most commands have ended. A long one then
	// collects often, which is cheap, since its big buffers hold no pointers.
	debug.SetGCPercent(30)
	ballast := make([]byte, 64<<20)
	defer runtime.KeepAlive(ballast)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	env := osenv.Current()
	return Run(ctx, env, term.System(env), os.Args[1:])
}
