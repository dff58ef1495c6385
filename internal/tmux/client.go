package tmux

import (
	"context"
	"regexp"
	"strconv"
	"strings"
)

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

// Say shows a message in the status line of the client that shows a pane.
func (s Server) Say(ctx context.Context, pane, message string) error {
	const milliseconds = 4000
	// It is expanded as a time, then as a format, which leaves any run of # before a [ alone, and then drawn.
	message = regexp.MustCompile(`#+\[?|%`).ReplaceAllStringFunc(literal(message), func(run string) string {
		if strings.HasSuffix(run, "[") {
			return run
		}
		return run + run
	})
	_, err := s.run(ctx, command{"display-message", "-d", strconv.Itoa(milliseconds), "-t", pane, "--", message})
	return err
}

// Copy puts text in a paste buffer and, as far as tmux's settings allow, on the terminal's clipboard.
func (s Server) Copy(ctx context.Context, text string) error {
	_, err := s.call(ctx, "", text, command{"load-buffer", "-w", "-"})
	return err
}
