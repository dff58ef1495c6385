package pi

import (
	"strings"

	"skein/internal/harness"
)

// ReadScreen implements harness.ScreenReader. The editor lies between two rules, and the upper one spins during a turn.
func (Harness) ReadScreen(s harness.Screen) harness.Sight {
	top, _ := s.Ruled()
	switch {
	case top < 0:
		return harness.Sight{}
	case s.Shows(top+1, "↑↓ navigate", "escape/ctrl+c cancel"):
		return s.Dialog()
	case harness.Spins(s.Line(top)):
		return harness.Sight{State: harness.Working, InputEmpty: s.EmptyBox("")}
	}
	unused := s.Last(func(row int) bool { return row > top && strings.HasPrefix(s.Line(row), "0.0%/") }) >= 0 // no tokens precede it
	return harness.Sight{State: harness.Idle, InputEmpty: s.EmptyBox(""), Sessionless: unused}
}
