package term

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/mattn/go-shellwords"
	xterm "golang.org/x/term"

	"skein/internal/osenv"
)

// Pager shows long output through $PAGER on a terminal, and prints it anywhere else.
type Pager struct {
	streams *Streams
	env     osenv.Env
	argv    []string // nil prints directly
}

// Pager chooses the pager. It starts nothing.
func (s *Streams) Pager(env osenv.Env) Pager {
	p := Pager{streams: s, env: env}
	if !s.OutIsTerminal || env.Get("TERM") == "dumb" {
		return p
	}
	chosen := cmp.Or(env.Get("SKEIN_PAGER"), env.Get("PAGER"))
	argv, err := shellwords.Parse(filepath.ToSlash(cmp.Or(chosen, "less"))) // on Windows a backslash is no escape
	if err == nil && len(argv) > 0 {
		_, err = exec.LookPath(argv[0])
	}
	if err == nil && len(argv) > 0 {
		p.argv = argv
	} else if err != nil && chosen != "" {
		s.Warn(fmt.Sprintf("printing without the pager %q: %v", chosen, err))
	}
	return p
}

// Seeks reports whether the pager can open at a given line.
func (p Pager) Seeks() bool {
	return p.argv != nil && strings.TrimSuffix(filepath.Base(p.argv[0]), ".exe") == "less"
}

// Show pages what write writes, and opens below the first skip lines if it Seeks.
// Quitting the pager early cancels write, and is no failure.
func (p Pager) Show(ctx context.Context, skip int, write func(context.Context, io.Writer) error) error {
	s := p.streams
	if s.EndProgress(); p.argv == nil {
		return write(ctx, s.Out)
	}
	cmd := p.command(skip)
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	// The screen and Ctrl-C are the pager's until it ends.
	defer func(was bool) { s.ErrIsTerminal = was }(s.ErrIsTerminal)
	s.ErrIsTerminal = false
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the pager: %w", err)
	}
	open, closed := context.WithCancel(context.WithoutCancel(ctx))
	var failure error
	go func() { failure = cmd.Wait(); closed() }()
	go forwardTermination(open, signals, cmd.Process)
	err = write(open, input)
	if errors.Is(err, syscall.EPIPE) || open.Err() != nil {
		err = nil
	}
	input.Close()
	if <-open.Done(); ctx.Err() != nil && failure != nil {
		return ctx.Err()
	} else if failure != nil {
		return fmt.Errorf("the pager %s failed: %w; set PAGER to another", p.argv[0], failure)
	}
	return err
}

func (p Pager) command(skip int) *exec.Cmd {
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Stdout, cmd.Stderr = p.streams.Out, p.streams.Err
	cmd.Env = append([]string{"LESS=FRX", "LESSCHARSET=utf-8"}, p.env.Vars...) // the last value wins
	if p.Seeks() {
		cmd.Args = append(cmd.Args, "-R")
		// What is on the first screen needs no jump, and one would keep less from quitting on short output.
		if _, height, _ := xterm.GetSize(int(os.Stdout.Fd())); skip > height/2 {
			cmd.Args = append(cmd.Args, "-+F", fmt.Sprintf("+%dg", skip+1))
		}
	}
	return cmd
}

func forwardTermination(ctx context.Context, signals <-chan os.Signal, to *os.Process) {
	for {
		select {
		case <-ctx.Done():
			return
		case received := <-signals:
			if received != os.Interrupt {
				_ = to.Signal(received) // it may have ended already
			}
		}
	}
}
