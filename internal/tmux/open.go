package tmux

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

const (
	launchOption  = "@skein_launch"
	privateOption = "@skein_private"
	labelOption   = "@skein_label"
	// BordersOption, set to on by the person, lets skein turn on the borders of a window that it did not make.
	BordersOption = "@skein_borders"

	defaultSession = "skein"
	// The size below which an agent's screen is of little use.
	minWidth, minHeight = 60, 12
)

// Spec says what a new pane runs and where it goes. It never takes the focus.
type Spec struct {
	Argv []string // others can read it, so it must hold no secret
	Dir  string
	// Beside is the pane to split. If it is nil or too small, the pane gets a window of its own.
	Beside  *Pane
	Squeeze bool // split it however small that leaves it, as long as tmux can
	// Session is where a new window goes; it is made if need be. The default is
	// Beside's session, else the one last used.
	Session    string
	WindowName string
}

// Open makes a pane, and starts a server if there is none.
func (s Server) Open(ctx context.Context, spec Spec) (Pane, error) {
	if len(spec.Argv) == 1 { // tmux hands a lone word to a shell
		spec.Argv = []string{"sh", "-c", `exec "$0"`, spec.Argv[0]}
	}
	if direction := splitDirection(spec.Beside); direction != "" {
		return s.create(ctx, spec, command{"split-window", direction, "-t", spec.Beside.ID})
	}
	if spec.Squeeze && spec.Beside != nil {
		if pane, err := s.squeeze(ctx, spec); err == nil {
			return pane, nil
		}
	}
	pane, err := s.openWindow(ctx, spec)
	if err != nil && strings.Contains(err.Error(), "duplicate session") { // another process was first
		pane, err = s.openWindow(ctx, spec)
	}
	if err != nil {
		return pane, err
	}
	pane.OwnsBorders = true
	return pane, nil
}

func (s Server) squeeze(ctx context.Context, spec Spec) (Pane, error) {
	direction := "-v"
	if spec.Beside.Width*minHeight > spec.Beside.Height*minWidth {
		direction = "-h"
	}
	return s.create(ctx, spec, command{"split-window", direction, "-t", spec.Beside.ID})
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

func (s Server) openWindow(ctx context.Context, spec Spec) (Pane, error) {
	panes, err := s.Panes(ctx)
	if err != nil {
		return Pane{}, err
	}
	name := command{"-n", literal(cmp.Or(spec.WindowName, "agent"))}
	window := append(command{"new-window"}, name...)
	switch found := slices.IndexFunc(panes, func(p Pane) bool { return p.Session == spec.Session }); {
	case found >= 0:
		return s.create(ctx, spec, append(window, "-t", panes[found].SessionID+":"))
	case spec.Session == "" && spec.Beside != nil:
		return s.create(ctx, spec, append(window, "-t", spec.Beside.SessionID+":"))
	case spec.Session == "" && len(panes) > 0:
		return s.create(ctx, spec, window)
	}
	// With no client to measure, tmux would make it 80 by 24.
	return s.create(ctx, spec, append(command{"new-session", "-s", literal(cmp.Or(spec.Session, defaultSession)), "-x", "200", "-y", "50"}, name...))
}

func (s Server) create(ctx context.Context, spec Spec, how command) (Pane, error) {
	pane, err := s.describeOne(ctx, spec.Dir, func(format string) command {
		return slices.Concat(how, command{"-d", "-P", "-F", format, "--"}, spec.Argv)
	})
	if errors.Is(err, ErrNoServer) {
		err = errors.New("the tmux server did not start, or has just ended")
	}
	return pane, err
}

// Adopt marks a pane from Open as a launch's, labels its border, and keeps it open after its program ends.
func (s Server) Adopt(ctx context.Context, pane Pane, launch int64, label string) error {
	commands := []command{
		paneOption(pane.ID, "remain-on-exit", "on"),
		paneOption(pane.ID, launchOption, strconv.FormatInt(launch, 10)),
		paneOption(pane.ID, labelOption, literal(label)),
		paneOption(pane.ID, "pane-border-format", " #{?pane_active,#[bold],}#{"+labelOption+"}#[default] "),
		{"select-pane", "-t", pane.ID, "-T", literal(label)},
	}
	if pane.Private {
		commands = append(commands, paneOption(pane.ID, privateOption, "1"))
	}
	if pane.OwnsBorders { // tmux has this option only for a whole window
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

func paneOption(pane, name, value string) command {
	return command{"set-option", "-p", "-t", pane, "--", name, value}
}
