package tmux

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Pane is a pane as it was when asked for.
type Pane struct {
	Socket string
	Server string // differs for each server that has used the socket
	ID     string // such as %3

	Session, SessionID string
	Window, WindowName string
	WindowIndex, Index int
	Layout             string // of its window, for Arrange

	PID           int
	Dir           string // of its foreground process
	Title         string
	Width, Height int
	Dead          bool // its program has ended
	InMode        bool // such as copy mode, which takes the keys
	Watched       bool // it is the active pane of a window that a client shows
	AutoNamed     bool // tmux names its window after the program that runs
	Zoomed        bool // its window is
	CursorX       int
	CursorY       int

	Launch  int // the launch that skein opened it for, or zero
	Label   string
	Private bool // its border is to show nothing that comes from a prompt
	// OwnsBorders says that skein made its window, or that the person lets skein turn on any window's borders.
	OwnsBorders bool
	Borderless  bool // its window shows no text on borders

	sharesBorderFormat bool // before 3.3, the format of a pane's border is that of its whole window
	dollarsEscaped     bool // 3.4 alone prints a backslash before what looks like a variable
}

// ServerPID returns the pid of the pane's server, and zero for the zero Pane.
func (p Pane) ServerPID() int {
	text, _, _ := strings.Cut(p.Server, ".")
	pid, _ := strconv.Atoi(text)
	return pid
}

// ErrNoPane reports a pane that has closed.
var ErrNoPane = errors.New("the pane is gone")

// Panes returns every pane once, or none if no server is running.
func (s Server) Panes(ctx context.Context) ([]Pane, error) {
	listed, err := s.describe(ctx, "", func(format string) command { return command{"list-panes", "-a", "-F", format} })
	if errors.Is(err, ErrNoServer) {
		return nil, nil
	}
	var panes []Pane
	seen := map[string]bool{}
	for _, pane := range listed { // a window may be linked into several sessions
		if !seen[pane.ID] {
			seen[pane.ID], panes = true, append(panes, pane)
		}
	}
	return panes, err
}

// Pane returns the pane with an id, or ErrNoPane.
func (s Server) Pane(ctx context.Context, id string) (Pane, error) {
	pane, err := s.describeOne(ctx, "", func(format string) command { return command{"display-message", "-p", "-t", id, format} })
	if errors.Is(err, ErrNoServer) || err == nil && pane.ID != id {
		return Pane{}, ErrNoPane
	}
	return pane, err
}

// Here returns the pane that the environment belongs to or, in a popup, the one below it.
func (s Server) Here(ctx context.Context) (Pane, error) {
	if !s.Inside() {
		return Pane{}, fmt.Errorf("%w: this is not inside tmux", ErrNoPane)
	}
	if id := s.Env.Get("TMUX_PANE"); id != "" {
		return s.Pane(ctx, id)
	}
	return s.describeOne(ctx, "", func(format string) command { return command{"display-message", "-p", format} })
}

// Kill closes a pane.
func (s Server) Kill(ctx context.Context, pane string) error {
	_, err := s.run(ctx, command{"kill-pane", "-t", pane})
	if errors.Is(err, ErrNoServer) { // it was the last
		return nil
	}
	return err
}
