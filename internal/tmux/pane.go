package tmux

import (
	"context"
	"crypto/rand"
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
}

// ServerPID returns the pid of the pane's server, and zero for the zero Pane.
func (p Pane) ServerPID() int {
	text, _, _ := strings.Cut(p.Server, ".")
	pid, _ := strconv.Atoi(text)
	return pid
}

type field struct {
	format string
	into   any
}

func (p *Pane) fields() []field {
	return []field{
		{"#{socket_path}", &p.Socket}, {"#{pid}.#{start_time}", &p.Server}, {"#{pane_id}", &p.ID},
		{"#{session_name}", &p.Session}, {"#{session_id}", &p.SessionID}, {"#{window_id}", &p.Window}, {"#{window_name}", &p.WindowName},
		{"#{window_index}", &p.WindowIndex}, {"#{pane_index}", &p.Index}, {"#{window_layout}", &p.Layout},
		{"#{pane_pid}", &p.PID}, {"#{pane_current_path}", &p.Dir}, {"#{pane_title}", &p.Title},
		{"#{pane_width}", &p.Width}, {"#{pane_height}", &p.Height}, {"#{pane_dead}", &p.Dead}, {"#{pane_in_mode}", &p.InMode},
		{"#{&&:#{pane_active},#{window_active_clients}}", &p.Watched}, {"#{cursor_x}", &p.CursorX}, {"#{cursor_y}", &p.CursorY},
		{"#{window_zoomed_flag}", &p.Zoomed}, {"#{" + privateOption + "}", &p.Private}, {"#{automatic-rename}", &p.AutoNamed},
		{"#{==:#{pane-border-status},off}", &p.Borderless},
		{"#{" + launchOption + "}", &p.Launch}, {"#{" + labelOption + "}", &p.Label}, {"#{==:#{" + BordersOption + "},on}", &p.OwnsBorders},
	}
}

// paneFormat returns the format that describes a pane, and the text that parts its fields.
func paneFormat() (separator, format string) {
	separator = "<" + rand.Text()[:12] + ">" // titles and paths may hold anything that could be foreseen
	for _, f := range new(Pane).fields() {
		format += separator + f.format
	}
	return separator, format + separator
}

// describe runs a command that takes a format as its last word, and reads a pane from each answer.
func (s Server) describe(ctx context.Context, dir string, build func(format string) command) ([]Pane, error) {
	separator, format := paneFormat()
	out, err := s.call(ctx, dir, "", build(format))
	if err != nil {
		return nil, err
	}
	panes, _, err := parsePanes(out, separator)
	return panes, err
}

// parsePanes also returns the output that follows each pane's description.
func parsePanes(out, separator string) (panes []Pane, rests []string, err error) {
	for values := strings.Split(out, separator)[1:]; len(values) > 0; {
		var pane Pane
		fields := pane.fields()
		if len(values) <= len(fields) {
			return nil, nil, errors.New("tmux cut its answer short")
		}
		for i, f := range fields {
			switch into := f.into.(type) {
			case *string:
				*into = values[i]
			case *int:
				*into, _ = strconv.Atoi(values[i]) // an unset option is empty
			case *bool:
				*into = values[i] != "" && values[i] != "0"
			}
		}
		pane.Label = strings.ReplaceAll(pane.Label, "##", "#")
		pane.WindowName = windowName(pane.WindowName)
		panes, rests, values = append(panes, pane), append(rests, values[len(fields)]), values[len(fields)+1:]
	}
	return panes, rests, nil
}

// windowName undoes the escapes that tmux keeps in a name: those of \ and $, and of any run of # before a [.
func windowName(stored string) string {
	parts := strings.Split(strings.NewReplacer(`\\`, `\`, `\$`, "$").Replace(stored), "[")
	for i, part := range parts[:len(parts)-1] {
		hashes := len(part) - len(strings.TrimRight(part, "#"))
		parts[i] = part[:len(part)-hashes/2]
	}
	return strings.Join(parts, "[")
}

func (s Server) describeOne(ctx context.Context, dir string, build func(format string) command) (Pane, error) {
	panes, err := s.describe(ctx, dir, build)
	if err != nil {
		return Pane{}, err
	}
	if len(panes) == 0 || panes[0].ID == "" {
		return Pane{}, ErrNoPane
	}
	return panes[0], nil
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

// Capture returns what a pane shows. With styled, colours come as escape sequences.
func (s Server) Capture(ctx context.Context, pane string, styled bool) (string, error) {
	capture := command{"capture-pane", "-p", "-t", pane}
	if styled {
		capture = append(capture, "-e")
	}
	return s.run(ctx, capture)
}

// Focus makes a pane the active one of its session, from behind a zoomed pane too, and
// takes this environment's client there, if it has one.
func (s Server) Focus(ctx context.Context, pane Pane) error {
	if _, err := s.run(ctx, command{"select-window", "-t", pane.SessionID + ":" + pane.Window}, command{"select-pane", "-t", pane.ID}); err != nil || !s.Inside() {
		return err
	}
	if _, err := s.run(ctx, command{"switch-client", "-t", pane.SessionID}); err != nil && !strings.HasSuffix(err.Error(), "no current client") {
		return err
	}
	return nil
}

// AttachArgv returns the command that shows a pane's session in a terminal outside tmux.
func (s Server) AttachArgv(pane Pane) []string {
	return s.argv([]command{{"attach-session", "-t", pane.SessionID}})
}

// Kill closes a pane.
func (s Server) Kill(ctx context.Context, pane string) error {
	_, err := s.run(ctx, command{"kill-pane", "-t", pane})
	if errors.Is(err, ErrNoServer) { // it was the last
		return nil
	}
	return err
}
