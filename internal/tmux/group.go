package tmux

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Badge gives an adopted pane's border a colour, of the 256, and a word ahead of its label.
// A bold badge is set in that colour as a block.
func (s Server) Badge(ctx context.Context, pane, word string, colour int, bold bool) error {
	style := fmt.Sprintf("#[fg=colour%d]", colour)
	badge := style + literal(word)
	if bold {
		badge = fmt.Sprintf("#[bg=colour%d fg=colour16 bold] %s #[default]%s", colour, literal(word), style)
	}
	_, err := s.run(ctx, paneOption(pane, badgeOption, badge),
		paneOption(pane, "pane-border-format", " #{"+badgeOption+"} #{?pane_active,#[bold],}#{"+labelOption+"}#[default] "))
	return err
}

const badgeOption = "@skein_badge"

// Splittable returns the largest of the panes that can be split and leave both halves usable, or nil.
// A zoomed window has no room, since a split would unzoom it.
func Splittable(panes []Pane) *Pane {
	panes = slices.DeleteFunc(slices.Clone(panes), func(p Pane) bool { return p.Zoomed || splitDirection(&p) == "" })
	if len(panes) == 0 {
		return nil
	}
	largest := slices.MaxFunc(panes, func(a, b Pane) int { return cmp.Compare(a.Width*a.Height, b.Width*b.Height) })
	return &largest
}
