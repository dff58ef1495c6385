package opencode

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skein/internal/harness"
)

// ReadScreen implements harness.ScreenReader. The input box is a bar that ends in "╹": a blank row, the draft,
// a blank row and the agent's name. A permission or a question takes its place.
func (Harness) ReadScreen(s harness.Screen) harness.Sight {
	end := s.Last(func(row int) bool { return strings.HasPrefix(s.Line(row), "╹") })
	switch {
	case s.Shows(max(end+1, s.Foot(16)), "△ Permission required", "△ Always allow", "△ Reject permission"):
		return harness.Sight{State: harness.NeedsYou, Detail: "Permission required"}
	case s.Shows(max(end+1, s.Foot(4)), "Allow once", "esc dismiss"):
		return s.Dialog()
	case end < 4:
		return readMini(s)
	}
	left := strings.Index(s.Lines[end], "╹")
	right := ansi.StringWidth(s.Lines[end][:left] + strings.Fields(s.Line(end))[0]) // a sidebar may follow
	if right == left+1 {                                                            // a theme without a background
		right = ansi.StringWidth(s.Lines[end-2]) + ansi.StringWidth(s.Lines[end-3])
	}
	cell := func(row int) string { return strings.TrimSpace(ansi.Cut(s.Lines[row], left, right)) }
	home := strings.HasPrefix(cell(end-3), "┃  Ask anything")
	sight := harness.Sight{State: harness.Idle, Sessionless: home && !strings.HasPrefix(s.Title, "OC |")}
	sight.InputEmpty = s.CursorY == end-3 && s.CursorX == left+3 && cell(end-4) == "┃" && cell(end-2) == "┃" &&
		(home || cell(end-3) == "┃") && (end == 4 || !strings.HasPrefix(cell(end-5), "┃")) && cell(end-1) != "┃  Shell"
	if s.Shows(end+1, "⬝", "■", "esc interrupt", "esc again") {
		sight.State = harness.Working
	}
	return sight
}

// readMini reads the screen of --mini: the last turn's "▣" line, the draft, and a footer.
func readMini(s harness.Screen) harness.Sight {
	footer := s.Foot(1)
	switch {
	case s.Shows(footer, "esc interrupt", "esc again"):
		return harness.Sight{State: harness.Working}
	case !s.Shows(footer, "ctrl+p cmd"):
		return harness.Sight{}
	}
	above := s.Last(func(row int) bool { return row < footer && s.Line(row) != "" })
	return harness.Sight{State: harness.Idle, InputEmpty: s.CursorX == 0 && s.CursorY == footer-2 && strings.HasPrefix(s.Line(above), "▣")}
}
