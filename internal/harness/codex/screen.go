package codex

import (
	"strings"

	"skein/internal/harness"
)

// ReadScreen implements harness.ScreenReader. The title tells the state, but not under the dialogs
// of start-up. The input box begins with "›", as a menu's choice does, and shows a hint while empty.
func (Harness) ReadScreen(s harness.Screen) harness.Sight {
	box := s.Last(func(row int) bool {
		return strings.HasPrefix(s.Lines[row], "›") || strings.HasPrefix(s.Lines[row], "!")
	})
	hasKeys := box >= 0 && s.CursorY >= box && (s.CursorY > box || s.CursorX >= 2) && !isChoice(s.Line(box))
	switch {
	case strings.HasPrefix(s.Title, "[") && strings.Contains(s.Title, "] Action Required"),
		!hasKeys && s.Shows(s.Foot(3), "enter to confirm", "enter to continue", "enter continue", "enter select", "enter confirm", "esc to cancel", "esc back"):
		return s.Dialog()
	case harness.Spins(string([]rune(s.Title + " ")[0])):
		return harness.Sight{State: harness.Working, InputEmpty: isEmpty(s, box)}
	case !hasKeys:
		return harness.Sight{}
	case showsTimer(s, box):
		return harness.Sight{State: harness.Working, InputEmpty: isEmpty(s, box)}
	}
	return harness.Sight{State: harness.Idle, InputEmpty: isEmpty(s, box)}
}

func isChoice(line string) bool {
	rest := strings.TrimPrefix(line, "› ")
	return len(rest) > 2 && '1' <= rest[0] && rest[0] <= '9' && rest[1] == '.'
}

// showsTimer serves where the person has changed the title.
func showsTimer(s harness.Screen, box int) bool {
	return s.Last(func(row int) bool {
		return row < box && row >= box-3 && strings.Contains(s.Line(row), "• esc to interrupt)")
	}) >= 0
}

func isEmpty(s harness.Screen, box int) bool {
	hinted := s.Line(box) == "› Ask Codex to do anything" || s.Line(box) != "›" && s.Solid(box) == "›"
	return hinted && s.CursorY == box && s.CursorX == 2
}
