package tmux

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

const (
	launchOption  = "@skein_launch"
	privateOption = "@skein_private"
	labelOption   = "@skein_label"
	badgeOption   = "@skein_badge"
	// BordersOption, set to on by the person, lets skein turn on the borders of a window that it did not make.
	BordersOption = "@skein_borders"

	borderFormat = " #{" + badgeOption + "}#{?pane_active,#[bold],}#{?" + labelOption + ",#{" + labelOption + "},#{pane_title}}#[default] "
)

// Adopt marks a pane from Open as a launch's, labels its border, and keeps it open after its program ends.
func (s Server) Adopt(ctx context.Context, pane Pane, launch int64, label string) error {
	commands := []command{
		paneOption(pane.ID, "remain-on-exit", "on"),
		paneOption(pane.ID, launchOption, strconv.FormatInt(launch, 10)),
		paneOption(pane.ID, labelOption, literal(label)),
		{"select-pane", "-t", pane.ID, "-T", literal(label)},
	}
	if pane.Private {
		commands = append(commands, paneOption(pane.ID, privateOption, "1"))
	}
	if pane.OwnsBorders || !pane.sharesBorderFormat {
		commands = append(commands, paneOption(pane.ID, "pane-border-format", borderFormat))
	}
	if pane.OwnsBorders && pane.Borderless { // tmux has this option only for a whole window
		commands = append(commands, command{"set-option", "-w", "-t", pane.ID, "pane-border-status", "top"})
	}
	_, err := s.run(ctx, commands...)
	return err
}

// Relabel changes the text on the border of a pane that was adopted, and the name of a window that was named
// after it. It returns the pane as it is then.
func (s Server) Relabel(ctx context.Context, pane Pane, name, label string) (Pane, error) {
	commands := []command{paneOption(pane.ID, labelOption, literal(label))}
	if before, _, _ := strings.Cut(pane.Label, " ↰ "); before == pane.WindowName && !pane.AutoNamed {
		commands = append(commands, command{"rename-window", "-t", pane.ID, "--", literal(name)})
	}
	if _, err := s.run(ctx, commands...); err != nil {
		return pane, err
	}
	return s.Pane(ctx, pane.ID)
}

// Badge gives an adopted pane's border a colour, of the 256, and a word ahead of its label.
// A bold badge is set in that colour as a block.
func (s Server) Badge(ctx context.Context, pane, word string, colour int, bold bool) error {
	style := fmt.Sprintf("#[fg=colour%d]", colour)
	badge := style + literal(word)
	if bold {
		badge = fmt.Sprintf("#[bg=colour%d fg=colour16 bold] %s #[default]%s", colour, literal(word), style)
	}
	_, err := s.run(ctx, paneOption(pane, badgeOption, badge+" "))
	return err
}
