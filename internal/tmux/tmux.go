// Package tmux drives the person's own tmux server.
//
// No caller's text becomes a tmux command, a format or a shell word, and options are
// set only on the panes and windows that this package creates.
package tmux

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"skein/internal/osenv"
)

var (
	// ErrNotInstalled reports that there is no tmux to run.
	ErrNotInstalled = errors.New("this needs tmux, which is not on PATH; install tmux 3.3 or later, as with apt install tmux or brew install tmux")
	// ErrNoServer reports that no server is running.
	ErrNoServer = errors.New("no tmux server is running")
)

const patience = 15 * time.Second

// Server is the tmux server that an environment leads to. It need not be running.
type Server struct {
	Env    osenv.Env
	Socket string // in place of the environment's
}

// Inside reports whether the environment is that of a pane, a popup or a key binding.
func (s Server) Inside() bool { return s.Env.Get("TMUX") != "" }

// Installed returns ErrNotInstalled if it is not.
func Installed() error {
	if _, err := exec.LookPath("tmux"); err != nil {
		return ErrNotInstalled
	}
	return nil
}

// command is one tmux command, a word to an element.
type command []string

func (s Server) argv(commands []command) []string {
	argv := []string{"tmux", "-u"} // without -u, a C locale turns every other character into "_"
	if s.Socket != "" {
		argv = append(argv, "-S", s.Socket)
	}
	for i, words := range commands {
		if i > 0 {
			argv = append(argv, ";")
		}
		for _, word := range words {
			if rest, ends := strings.CutSuffix(word, ";"); ends { // it would end the command
				word = rest + `\;`
			}
			argv = append(argv, word)
		}
	}
	return argv
}

func (s Server) run(ctx context.Context, commands ...command) (string, error) {
	return s.call(ctx, "", "", commands...)
}

// call runs commands in one client. A new pane starts in the client's folder, dir, which spares it the expansion of -c.
func (s Server) call(ctx context.Context, dir, input string, commands ...command) (string, error) {
	if err := Installed(); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	argv := s.argv(commands)
	client := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var stdout, stderr bytes.Buffer
	client.Env, client.Dir, client.Stdout, client.Stderr = s.Env.Vars, dir, &stdout, &stderr
	client.WaitDelay = 5 * time.Second // the server gets the client's output too, and a busy one is slow to close it
	if input != "" {
		client.Stdin = strings.NewReader(input)
	}
	err := client.Run()
	message := strings.TrimSpace(stderr.String())
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("tmux %s: %w", commands[0][0], ctx.Err())
	case meansNoServer(message):
		return "", ErrNoServer
	case message == "":
		return "", fmt.Errorf("tmux %s: %w", commands[0][0], err)
	}
	return "", fmt.Errorf("tmux %s: %s", commands[0][0], message)
}

func meansNoServer(message string) bool {
	return strings.HasPrefix(message, "no server running") || strings.HasPrefix(message, "server exited") ||
		message == "no current target" || // one that has no session yet, or no longer
		strings.HasPrefix(message, "error connecting") && strings.Contains(message, "No such file")
}

// literal spells text for a place where tmux expands formats or draws styles.
func literal(text string) string { return strings.ReplaceAll(text, "#", "##") }

func paneOption(pane, name, value string) command {
	return command{"set-option", "-p", "-t", pane, "--", name, value}
}
