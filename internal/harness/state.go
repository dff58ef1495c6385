package harness

import (
	"slices"
	"strings"
	"time"
)

// State is what an agent in a pane is doing.
type State string

// The states of an agent.
const (
	NeedsYou State = "needs_you" // a permission, question or trust dialog is open
	Finished State = "finished"  // at rest after a turn that the person has not looked at
	Working  State = "working"
	Idle     State = "idle"
	Starting State = "starting" // its interface is not up yet
	Unknown  State = "unknown"  // it runs, and shows nothing that skein recognises
	Exited   State = "exited"
)

// Urgency orders states; the most urgent is the lowest.
func (s State) Urgency() int {
	return slices.Index([]State{NeedsYou, Finished, Working, Starting, Idle, Unknown, Exited}, s)
}

// Words spells the state for people.
func (s State) Words() string { return strings.ReplaceAll(string(s), "_", " ") }

// AtRest reports whether the agent waits for a prompt.
func (s State) AtRest() bool { return s == Finished || s == Idle }

// Sight is what a screen shows. The zero value says that nothing was recognised.
type Sight struct {
	State  State  // NeedsYou, Working or Idle
	Detail string // a dialog's question
	// InputEmpty says that the input box has the keys and provably holds no draft.
	InputEmpty bool
	// Sessionless says that the CLI looks as it does before a first prompt, whatever session it had before.
	Sessionless bool
	// Early says that the CLI also looks like this before it has loaded its session.
	Early bool
}

// ScreenReader is a harness that can tell its state from its pane.
type ScreenReader interface {
	ReadScreen(screen Screen) Sight
}

// Status is a CLI's own record of one of its processes.
type Status struct {
	SessionID string
	State     State
	Detail    string
	Since     time.Time
}

// StatusKeeper is a harness whose processes keep such a record.
type StatusKeeper interface {
	Status(roots []string, pid int) (Status, bool)
}
