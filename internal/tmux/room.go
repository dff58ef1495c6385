package tmux

import (
	"cmp"
	"context"
	"slices"
)

// The size below which an agent's screen is of little use.
const minWidth, minHeight = 60, 12

// Roomiest returns the largest pane of a window, or nil if the window has closed.
func (s Server) Roomiest(ctx context.Context, window string) (*Pane, error) {
	panes, err := s.Panes(ctx)
	panes = slices.DeleteFunc(panes, func(p Pane) bool { return p.Window != window })
	slices.Reverse(panes) // of equals, the last keeps new panes in order
	return largest(panes), err
}

// Splittable returns the largest of the panes that can be split and leave both halves usable, or nil.
// A zoomed window has no room, since a split would unzoom it.
func Splittable(panes []Pane) *Pane {
	return largest(slices.DeleteFunc(slices.Clone(panes), func(p Pane) bool { return p.Zoomed || splitDirection(&p) == "" }))
}

func largest(panes []Pane) *Pane {
	if len(panes) == 0 {
		return nil
	}
	return new(slices.MaxFunc(panes, func(a, b Pane) int { return cmp.Compare(a.Width*a.Height, b.Width*b.Height) }))
}

func splitDirection(pane *Pane) string {
	switch {
	case pane == nil:
		return ""
	case pane.Width > 2*minWidth: // the border takes a cell
		return "-h"
	case pane.Height > 2*minHeight:
		return "-v"
	}
	return ""
}
