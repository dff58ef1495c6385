package claude

import (
	"strings"

	"skein/internal/harness"
)

// Status implements harness.StatusKeeper. The record stays right after Esc, when no hook fires.
func (Harness) Status(roots []string, pid int) (harness.Status, bool) {
	states := map[string]harness.State{"idle": harness.Idle, "busy": harness.Working, "waiting": harness.NeedsYou}
	for _, root := range roots {
		for _, record := range processRecords(root) {
			if record.pid != pid {
				continue
			}
			if alive, _ := record.alive(); alive {
				return harness.Status{SessionID: record.sessionID, State: states[record.status], Detail: record.waitingFor, Since: record.statusAt}, true
			}
		}
	}
	return harness.Status{}, false
}

// ReadScreen implements harness.ScreenReader. The input box is a "❯" between two rules, and a dialog takes its place.
func (Harness) ReadScreen(s harness.Screen) harness.Sight {
	top, bottom := s.Ruled()
	boxed := top >= 0 && (strings.HasPrefix(s.Lines[top+1], "❯") || strings.HasPrefix(s.Lines[top+1], "!"))
	switch {
	case s.Shows(max(bottom+1, s.Foot(3)), "esc to cancel", "enter to confirm", "enter to select"):
		return s.Dialog()
	case !boxed:
		return harness.Sight{}
	case s.Shows(bottom+1, "esc to interrupt"):
		return harness.Sight{State: harness.Working, InputEmpty: s.EmptyBox("❯ ")}
	}
	return harness.Sight{State: harness.Idle, InputEmpty: s.EmptyBox("❯ ")}
}
