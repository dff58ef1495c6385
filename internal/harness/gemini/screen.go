package gemini

import (
	"strings"

	"skein/internal/harness"
)

// ReadScreen implements harness.ScreenReader. The title tells the state, but can stay at Working after a turn,
// and says Ready under most dialogs. Those are frames that take the place of the input line.
func (Harness) ReadScreen(s harness.Screen) harness.Sight {
	starts := func(prefixes ...string) int {
		return s.Last(func(row int) bool {
			for _, prefix := range prefixes {
				if strings.HasPrefix(s.Line(row)+" ", prefix) {
					return true
				}
			}
			return false
		})
	}
	input, frameEnd := starts("> ", "* ", "! "), starts("╰")
	switch {
	case strings.HasPrefix(s.Title, "✋"), frameEnd > input && s.Shows(input+1, "● ", "Esc to"):
		return s.Dialog()
	case strings.HasPrefix(s.Title, "✦") && (input < 0 || frameEnd > input), input >= 0 && s.Shows(input-5, "(esc to cancel"):
		return harness.Sight{State: harness.Working, InputEmpty: isEmpty(s, input)}
	case input < 0 || frameEnd > input || s.Shows(input-5, "Initializing...", "Resuming session..."):
		return harness.Sight{}
	}
	// It draws the input line first, and its banner and history above it later. A prompt in between goes without the history.
	bare := input < 8 && s.Last(func(row int) bool { return row < input-4 && s.Line(row) != "" }) < 0 && s.Line(len(s.Lines)-2) == ""
	return harness.Sight{State: harness.Idle, InputEmpty: isEmpty(s, input), Early: bare}
}

// isEmpty looks for the hint, which stands one cell further right than a draft would.
func isEmpty(s harness.Screen, input int) bool {
	return input >= 0 && s.CursorY == input && s.CursorX <= 3 && strings.HasPrefix(s.Line(input)[1:], "   Type your message")
}
