package tmux

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
)

const defaultSession = "skein"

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
	// With no client to measure, tmux would make it 80 by 24, and by the person's settings might end it at once.
	session := cmp.Or(spec.Session, defaultSession)
	return s.create(ctx, spec, append(command{"new-session", "-s", literal(session), "-x", "200", "-y", "50"}, name...),
		command{"set-option", "-q", "-t", "=" + session + ":", "destroy-unattached", "off"})
}

func (s Server) create(ctx context.Context, spec Spec, how command, then ...command) (Pane, error) {
	pane, err := s.describeOne(ctx, spec.Dir, func(format string) command {
		return slices.Concat(how, command{"-d", "-P", "-F", format, "--"}, spec.Argv)
	}, then...)
	if errors.Is(err, ErrNoServer) {
		err = errors.New("the tmux server did not start, or has just ended")
	}
	return pane, err
}
