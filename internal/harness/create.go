package harness

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"skein/internal/session"
)

// NewSession describes a session that is about to be added to a store, and its first launch.
type NewSession struct {
	Options
	// ID is set only to make again a fork that its CLI never wrote. Such a fork is written at once.
	ID   string
	Name string
	// Launches says that the command will be run at once, so its CLI may mint the id then.
	Launches bool
	Now      time.Time
	// Parent is the session that it continues, if that is of the same harness.
	// The new one then keeps its store, model and mode.
	Parent Target
}

// SessionID returns the draft's id, or a random one.
func (d NewSession) SessionID() string { return cmp.Or(d.ID, uuid.NewString()) }

// Root returns the store to add the session to.
func (d NewSession) Root(h Harness) string {
	if d.Parent.Source != nil {
		return d.Parent.Source.Root
	}
	if roots := h.Roots(d.Env); len(roots) > 0 {
		return roots[len(roots)-1]
	}
	return ""
}

// Open returns the new session, now that it is stored at path.
func (d NewSession) Open(h Harness, id, path string) (Made, error) {
	target := d.Parent
	target.ID, target.CWD, target.Source = id, d.Dir, &Source{Root: d.Root(h), Path: path}
	command, err := h.Resume(target, d.Options)
	return Made{ID: id, Command: command}, err
}

// Made is a new session and the command that opens it.
type Made struct {
	ID      string // "" if the CLI mints it when the command runs
	Command Command
	// Deferred says that the session is not stored yet: the command makes it.
	Deferred bool
}

// Cut is the part of a conversation that a fork inherits. It never parts a tool call from its result.
type Cut struct {
	Nodes  []session.Node  // the branch, in order; never empty
	Before session.Locator // where the first entry that is left out is stored; zero if the branch ends here
	Whole  bool            // it is the conversation as it stands
}

// Last returns the last entry that is inherited.
func (c Cut) Last() session.Node { return c.Nodes[len(c.Nodes)-1] }

// End returns the position after the inherited entry that is stored last.
func (c Cut) End() (end session.Locator) {
	for i := range c.Nodes {
		end = max(end, c.Nodes[i].Cursor.At+1)
	}
	return end
}

// Positions returns where the inherited entries are stored.
func (c Cut) Positions() map[session.Locator]bool {
	positions := make(map[session.Locator]bool, len(c.Nodes))
	for i := range c.Nodes {
		positions[c.Nodes[i].Cursor.At] = true
	}
	return positions
}

// Forker is a harness that can copy a conversation with its native records.
type Forker interface {
	// Fork adds a copy of draft.Parent up to the cut, and leaves the parent as it is.
	Fork(ctx context.Context, draft NewSession, cut Cut) (Made, error)
}

// ErrOldFormat reports a transcript whose records the CLI would no longer load. A Writer can still continue it.
var ErrOldFormat = errors.New("the CLI no longer opens sessions of this format")

// Writer is a harness that can take in a conversation from any other.
type Writer interface {
	// Write adds a session that holds the messages as the CLI's own history.
	Write(ctx context.Context, draft NewSession, messages []session.Said) (Made, error)
	// Window returns the tokens that a model takes, for sessions that do not record it. "" is the CLI's usual model.
	Window(model string) int64
}

// Asker is a harness that can answer one prompt headless, with its tools off.
type Asker interface {
	// Ask uses the draft's store, folder, model and prompt.
	Ask(ctx context.Context, draft NewSession) (Answer, error)
}

// Answer is what a headless run gave.
type Answer struct {
	Text string
	Left string // the id of a session that the run left behind; set after a failure too
}
