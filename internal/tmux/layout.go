package tmux

import (
	"context"
	"regexp"
	"slices"
)

// Arrange gives a window the Layout that another had, perhaps on another server. The panes are all of the
// window's, by the ids that they stand for in the layout. The room of those that are missing goes to their neighbours.
func (s Server) Arrange(ctx context.Context, window, layout string, panes map[string]string) (err error) {
	var order, fillers []string
	defer func() {
		for _, filler := range fillers {
			_ = s.Kill(context.WithoutCancel(ctx), filler) // its window may have closed
		}
	}()
	// A cell is WIDTHxHEIGHT,X,Y,PANE. tmux ignores the ids, and fills the cells with the window's panes in order.
	for _, cell := range regexp.MustCompile(`\d+x\d+,\d+,\d+,(\d+)`).FindAllStringSubmatch(layout, -1) {
		id := panes["%"+cell[1]]
		if id == "" {
			beside, err := s.Roomiest(ctx, window)
			if beside == nil {
				return err
			}
			filler, err := s.squeeze(ctx, Spec{Argv: []string{"cat", "-"}, Beside: beside})
			if err != nil {
				return err
			}
			id, fillers = filler.ID, append(fillers, filler.ID)
		}
		order = append(order, id)
	}
	now, err := s.describe(ctx, "", func(format string) command { return command{"list-panes", "-t", window, "-F", format} })
	if err != nil || len(now) != len(order) {
		return err
	}
	var commands []command
	for i, id := range order {
		if at := slices.IndexFunc(now, func(p Pane) bool { return p.ID == id }); at > i {
			commands = append(commands, command{"swap-pane", "-d", "-s", id, "-t", now[i].ID})
			now[i], now[at] = now[at], now[i]
		}
	}
	_, err = s.run(ctx, append(commands, command{"select-layout", "-t", window, "--", layout})...)
	return err
}
