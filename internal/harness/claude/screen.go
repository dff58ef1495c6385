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

// ReadScreen implements harness.ScreenReader. The input box is a "❯" line below a rule.
func (Harness) ReadScreen(s harness.Screen) harness.Sight {
	box := s.Last(func(row int) bool { return strings.HasPrefix(s.Lines[row], "❯") && s.IsRule(row-1) })
	switch {
	case s.Shows(max(box+1, s.Foot(4)), "Esc to cancel", "Enter to confirm", "Enter to select", "Do you want to proceed?"):
		return s.Dialog()
	case box < 0:
		return harness.Sight{}
	case s.Shows(box+1, "esc to interrupt"):
		return harness.Sight{State: harness.Working}
	}
	return harness.Sight{State: harness.Idle, InputEmpty: s.Line(box) == "❯" && s.IsRule(box+1)}
}
