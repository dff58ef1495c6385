// Package deliver hands one message to a live agent: by its CLI's own channel where there is
// one, else by typing, and then only where no draft can be joined and no dialog answered.
// Storing, ordering and trying again are the caller's.
package deliver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/observe"
	"skein/internal/safetext"
	"skein/internal/tmux"
)

// Recipient is an agent in a pane.
type Recipient struct {
	Harness harness.Harness
	Address harness.Address // its PID is taken from the pane
	Server  tmux.Server
	Pane    string
	// Handing, if set, is called by Send just before anything can reach the agent.
	Handing func() error
}

// Route is how a message went.
type Route string

// The routes.
const (
	Channel Route = "channel"
	Typed   Route = "typing"
)

// Patience is how long an agent may be at rest, without the message having Arrived, before it
// counts as lost. Codex, the slowest, looks at its queue every ten seconds.
func (r Route) Patience() time.Duration {
	if r == Typed {
		return 15 * time.Second
	}
	return 30 * time.Second
}

// HeldError reports that the message was not sent, and can be offered again.
type HeldError struct{ Reason string }

func (e *HeldError) Error() string { return e.Reason }

// Send hands a message over. Only Arrived tells that the agent has it.
func Send(ctx context.Context, to Recipient, m Message) (Route, error) {
	seen, err := to.look(ctx)
	if err == nil && to.Handing != nil {
		err = to.Handing()
	}
	if err != nil {
		return "", err
	}
	text := m.Envelope()
	refused := to.channel(ctx, seen, text)
	if refused == nil {
		return Channel, nil
	}
	if err = to.typeIn(ctx, seen, text, m.ID); err == nil {
		return Typed, nil
	}
	if held, ok := errors.AsType[*HeldError](err); ok && !errors.Is(refused, harness.ErrNoChannel) {
		held.Reason = fmt.Sprintf("%s, and %v", held.Reason, refused)
	}
	return "", err
}

// Prompt gives an agent a person's words. It types them if it can, since a channel may record them as a program's.
func Prompt(ctx context.Context, to Recipient, text string) error {
	if text = strings.TrimSpace(safetext.Block(text)); text == "" {
		return errors.New("the prompt is empty")
	}
	if strings.ContainsAny(text[:1], "/!?#&$") { // to one CLI or another, each opens a command
		text = "Prompt: " + text
	}
	seen, err := to.look(ctx)
	if err != nil {
		return err
	}
	if obstacle(seen) != "" && to.channel(ctx, seen, text) == nil {
		return nil
	}
	return to.typeIn(ctx, seen, text, NewID())
}

func (to Recipient) look(ctx context.Context) (observe.Observation, error) {
	seen, err := observe.Pane(ctx, to.Server, to.Pane, to.Harness)
	switch {
	case errors.Is(err, tmux.ErrNoPane), err == nil && seen.State == harness.Exited:
		return seen, &HeldError{"the agent has exited"}
	case err == nil && seen.PID == 0:
		return seen, &HeldError{obstacle(seen)}
	}
	return seen, err
}

func (to Recipient) channel(ctx context.Context, seen observe.Observation, text string) error {
	messenger, ok := to.Harness.(harness.Messenger)
	if !ok || seen.State == harness.Starting { // its history may still be loading
		return harness.ErrNoChannel
	}
	to.Address.PID = seen.PID
	return messenger.Send(ctx, to.Address, text)
}
