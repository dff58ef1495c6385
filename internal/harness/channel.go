package harness

import (
	"context"
	"errors"

	"skein/internal/osenv"
)

// Address is a live agent, as its CLI's own channel needs it.
type Address struct {
	Env     osenv.Env
	PID     int     // of the CLI
	Session string  // "" if that is not known yet
	Folder  string  // Kit.Folder of its launch; "" if skein did not start it
	Source  *Source // its transcript; nil if it has none yet
}

// ErrNoChannel reports that the channel is not open to this agent now, and that nothing was sent.
var ErrNoChannel = errors.New("the CLI's own channel is closed")

// Messenger is a harness that takes a message without keys, so that no draft or dialog is touched.
type Messenger interface {
	// Send hands text over. A busy agent reads it later.
	Send(ctx context.Context, to Address, text string) error
}
