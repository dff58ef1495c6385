package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"skein/internal/harness"
	"skein/internal/osenv"
	"skein/internal/tmux"
	"skein/internal/wire"
)

// PaneCommand is the hidden subcommand that tmux runs in each of skein's panes. It gets
// its Order through a pipe, so the environment is never in an argument, a file or tmux.
const PaneCommand = "__pane"

const handOverWithin = 20 * time.Second

// Order is what a pane is to run.
type Order struct {
	Launch int64
	Argv   []string
	Env    osenv.Env
	Typed  string // a prompt to type once the program takes one
	// NoContent and NoCache are as the command that opened the pane had them.
	NoContent, NoCache bool
}

func (o *Order) code(c *wire.Codec) {
	wire.Int(c, &o.Launch)
	c.Strings(&o.Argv)
	c.Strings(&o.Env.Vars)
	c.String(&o.Env.Dir)
	c.String(&o.Typed)
	c.Bool(&o.NoContent)
	c.Bool(&o.NoCache)
}

// NewOrder runs a command in the caller's environment, whatever the tmux server's is.
func NewOrder(env osenv.Env, command harness.Command) Order {
	return Order{Argv: command.Argv, Env: environment(env, command), Typed: command.Typed}
}

// OpenPane makes a pane. Its program starts once prepare has returned an order; if prepare fails, the pane closes.
func OpenPane(ctx context.Context, server tmux.Server, spec tmux.Spec, prepare func(tmux.Pane) (Order, error)) (tmux.Pane, error) {
	self, err := os.Executable()
	if err != nil {
		return tmux.Pane{}, err
	}
	dir, err := os.MkdirTemp("", "skein-")
	if err != nil {
		return tmux.Pane{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it holds only an empty pipe
	pipe := filepath.Join(dir, "order")
	if err := makePipe(pipe); err != nil {
		return tmux.Pane{}, err
	}
	spec.Argv = []string{self, PaneCommand, pipe}
	pane, err := server.Open(ctx, spec)
	if err != nil {
		return pane, err
	}
	order, err := prepare(pane)
	if err == nil {
		err = usePipe(pipe, os.O_WRONLY, func(f *os.File) error {
			_, err := f.Write(wire.Seal(nil, PaneCommand, order.code))
			return err
		})
	}
	if err != nil {
		_ = server.Kill(context.WithoutCancel(ctx), pane.ID) // the first error says more
	}
	return pane, err
}

// Receive reads a pane's order. The variables that describe the terminal stay the pane's own.
func Receive(pipe string, own osenv.Env) (Order, error) {
	var order Order
	err := usePipe(pipe, os.O_RDONLY, func(f *os.File) error {
		data, err := io.ReadAll(f)
		return errors.Join(err, wire.Open(data, PaneCommand, order.code))
	})
	if err != nil {
		return Order{}, err
	}
	terminal := []string{"TMUX", "TMUX_PANE", "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLUMNS", "LINES"}
	var set []string
	for _, name := range terminal {
		if value := own.Get(name); value != "" {
			set = append(set, name+"="+value)
		}
	}
	order.Env = order.Env.With(set, terminal)
	return order, nil
}

// usePipe gives up if the other end never comes, since opening a pipe waits for it.
func usePipe(path string, mode int, use func(*os.File) error) error {
	done := make(chan error, 1)
	go func() {
		f, err := os.OpenFile(path, mode, 0)
		if err == nil {
			err = errors.Join(use(f), f.Close())
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(handOverWithin):
		return fmt.Errorf("the pane did not get its command within %s", handOverWithin)
	}
}

// Exit is how a pane's program ended.
type Exit struct {
	Status int // 128 and the number of the signal, if one ended it
	// HungUp says that the pane or its server was closed, and Terminated that the system asked the pane to end.
	HungUp, Terminated bool
}
