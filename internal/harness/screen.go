package harness

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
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

// Screen is what a pane shows.
type Screen struct {
	Title            string
	Lines            []string // without styles or trailing space
	Styled           []string // the same lines with their escape sequences
	CursorX, CursorY int
}

// NewScreen takes a pane's contents with their escape sequences.
func NewScreen(title, styled string, cursorX, cursorY int) Screen {
	s := Screen{Title: title, Styled: strings.Split(strings.TrimSuffix(styled, "\n"), "\n"), CursorX: cursorX, CursorY: cursorY}
	for _, line := range s.Styled {
		s.Lines = append(s.Lines, strings.TrimRight(strings.ReplaceAll(ansi.Strip(line), "\u00a0", " "), " "))
	}
	return s
}

// Line returns a row without surrounding space, and "" for one outside the screen.
func (s Screen) Line(row int) string {
	if row < 0 || row >= len(s.Lines) {
		return ""
	}
	return strings.TrimSpace(s.Lines[row])
}

// Last returns the lowest row that match accepts, or -1.
func (s Screen) Last(match func(row int) bool) int {
	row := len(s.Lines) - 1
	for row >= 0 && !match(row) {
		row--
	}
	return row
}

// Shows reports whether the rows from one on hold any of the phrases, in any case and however they wrap.
func (s Screen) Shows(from int, phrases ...string) bool {
	text := strings.ToLower(strings.Join(strings.Fields(strings.Join(s.Lines[min(max(from, 0), len(s.Lines)):], " ")), " "))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, strings.ToLower(phrase)) })
}

// Foot returns the first of the last few rows that are not blank.
func (s Screen) Foot(rows int) int {
	return max(0, s.Last(func(row int) bool {
		if s.Line(row) != "" {
			rows--
		}
		return rows == 0
	}))
}

// IsRule reports whether a row begins as a horizontal line.
func (s Screen) IsRule(row int) bool { return strings.HasPrefix(s.Line(row), "──") }

// Dialog describes an open dialog by the lowest question on the screen.
func (s Screen) Dialog() Sight {
	text := func(row int) string { return strings.Trim(s.Line(row), "│┃ ") }
	return Sight{State: NeedsYou, Detail: text(s.Last(func(row int) bool { return strings.HasSuffix(text(row), "?") }))}
}

// Text returns the screen without its styles and its blank end.
func (s Screen) Text() string { return strings.TrimRight(strings.Join(s.Lines, "\n"), "\n") }
