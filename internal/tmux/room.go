package tmux

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Roomiest returns the largest pane of a window, or nil if the window has closed.
func (s Server) Roomiest(ctx context.Context, window string) (*Pane, error) {
	panes, err := s.Panes(ctx)
	if panes = slices.DeleteFunc(panes, func(p Pane) bool { return p.Window != window }); len(panes) == 0 {
		return nil, err
	}
	slices.Reverse(panes) // of equals, the last keeps new panes in order
	return new(slices.MaxFunc(panes, func(a, b Pane) int { return a.Width*a.Height - b.Width*b.Height })), nil
}

// Say shows a message in the status line of the client that shows a pane.
func (s Server) Say(ctx context.Context, pane, message string) error {
	const milliseconds = 4000
	_, err := s.run(ctx, command{"display-message", "-d", strconv.Itoa(milliseconds), "-t", pane, "--", strings.ReplaceAll(literal(message), "%", "%%")})
	return err
}
