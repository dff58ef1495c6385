package tmux

import (
	"context"
	"errors"
	"strings"
)

// Look returns a pane and what it shows, with its colours, as they were at one moment.
func (s Server) Look(ctx context.Context, id string) (Pane, string, error) {
	separator, format := paneFormat()
	out, err := s.run(ctx, command{"display-message", "-p", "-t", id, format}, command{"capture-pane", "-p", "-e", "-t", id})
	if errors.Is(err, ErrNoServer) || err != nil && strings.Contains(err.Error(), "can't find") {
		return Pane{}, "", ErrNoPane
	} else if err != nil {
		return Pane{}, "", err
	}
	panes, rests, err := parsePanes(out, separator)
	if err != nil {
		return Pane{}, "", err
	}
	if len(panes) != 1 || panes[0].ID != id {
		return Pane{}, "", ErrNoPane
	}
	return panes[0], strings.TrimPrefix(rests[0], "\n"), nil
}

// Capture returns what a pane shows, without its colours.
func (s Server) Capture(ctx context.Context, pane string) (string, error) {
	return s.run(ctx, command{"capture-pane", "-p", "-t", pane})
}
