package copilot

import (
	"strings"

	"skein/internal/harness"
)

// ReadScreen implements harness.ScreenReader. The input box is a "❯" between two rules, and the footer below it tells the state.
func (Harness) ReadScreen(s harness.Screen) harness.Sight {
	top, bottom := s.Ruled()
	footer := max(bottom+1, s.Foot(4))
	switch {
	case s.Shows(footer, "to navigate", "enter to select", "enter to confirm", "enter to submit"):
		return s.Dialog()
	case top < 0 || !strings.HasPrefix(s.Lines[top+1], "❯") && !strings.HasPrefix(s.Lines[top+1], "!"):
		return harness.Sight{}
	case s.Shows(footer, "Working", "esc interrupt", "esc edit prompt", "esc cancel"):
		return harness.Sight{State: harness.Working, InputEmpty: s.EmptyBox("❯ ")}
	case s.Shows(footer, "Loading", "Resuming"):
		return harness.Sight{}
	}
	return harness.Sight{State: harness.Idle, InputEmpty: s.EmptyBox("❯ ")}
}
