package tmux

import (
	"context"
	"crypto/rand"
	"strconv"
	"strings"
	"time"
)

// pasteOption marks a pane whose input holds text that skein pasted and has not yet submitted.
const pasteOption = "@skein_paste"

// Hands is what tmux knows of who has been writing to a pane. Its clock counts whole seconds.
type Hands struct {
	// Key is the last time that a client which now shows the pane pressed a key, and AnyKey that for its whole session.
	Key, AnyKey time.Time
	// Pasted is the mark of a Paste that has not been Settled, and PastedAt its time.
	Pasted   string
	PastedAt time.Time
}

// Hands reports the latest input to a pane.
func (s Server) Hands(ctx context.Context, pane string) (hands Hands, err error) {
	out, err := s.run(ctx,
		command{"display-message", "-p", "-t", pane, "pane #{session_activity} #{" + pasteOption + "}"},
		command{"list-clients", "-F", "#{pane_id} #{client_activity}"})
	second := func(text string) time.Time {
		seconds, _ := strconv.ParseInt(text, 10, 64)
		return time.Unix(seconds, 0)
	}
	for line := range strings.Lines(out) {
		switch words := strings.Fields(line); {
		case len(words) < 2:
		case words[0] == pane && second(words[1]).After(hands.Key):
			hands.Key = second(words[1])
		case words[0] == "pane":
			if hands.AnyKey = second(words[1]); len(words) == 4 {
				hands.PastedAt, hands.Pasted = second(words[2]), words[3]
			}
		}
	}
	return hands, err
}

// Paste gives a pane text as one bracketed paste, and marks it with a word. The text must hold no escape.
func (s Server) Paste(ctx context.Context, pane, text, mark string) error {
	buffer := "skein-" + rand.Text()
	_, err := s.call(ctx, "", text,
		command{"load-buffer", "-b", buffer, "-"},
		paneOption(pane, pasteOption, strconv.FormatInt(time.Now().Unix(), 10)+" "+literal(mark)),
		command{"paste-buffer", "-p", "-d", "-b", buffer, "-t", pane})
	if err != nil {
		_, _ = s.run(context.WithoutCancel(ctx), command{"delete-buffer", "-b", buffer}) // or it would be the person's next paste
	}
	return err
}

// Enter presses that key in one pane. It goes as a paste, which synchronize-panes does not repeat in the others.
func (s Server) Enter(ctx context.Context, pane string) error {
	buffer := "skein-" + rand.Text()
	_, err := s.run(ctx, command{"set-buffer", "-b", buffer, "\r"}, command{"paste-buffer", "-d", "-b", buffer, "-t", pane})
	return err
}

// Settle removes the mark of a Paste.
func (s Server) Settle(ctx context.Context, pane string) error {
	_, err := s.run(ctx, command{"set-option", "-p", "-u", "-t", pane, pasteOption})
	return err
}
