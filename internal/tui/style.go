package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"skein/internal/search"
	"skein/internal/term"
)

// The browser always paints. Under NO_COLOR the renderer drops the colours and keeps bold, dim and reverse.
const (
	painted = term.Style(true)
	accent  = term.Cyan
	strong  = term.Bold + ";" + accent
	reverse = term.Colour("7")
)

func paint(colour term.Colour, text string) string { return painted.Paint(colour, text) }

func dim(text string) string { return paint(term.Dim, text) }

func shadeOn(dark bool) term.Colour {
	if dark {
		return "48;5;236"
	}
	return "48;5;254"
}

// pad makes text exactly so many cells wide.
func pad(text string, width int) string {
	cells := ansi.StringWidth(text)
	if cells > width {
		text = term.Fit(text, max(width, 0))
		cells = ansi.StringWidth(text)
	}
	return text + spaces(width-cells)
}

func padLeft(text string, width int) string { return spaces(width-ansi.StringWidth(text)) + text }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func rule(n int) string { return dim(strings.Repeat("─", max(n, 0))) }

// apart puts two texts at the ends of a line. The left one gives way.
func apart(left, right string, width int) string {
	return pad(left, width-ansi.StringWidth(right)) + right
}

// marked returns a row of a list behind its pointer, shaded if it is the selected one.
func (m *model) marked(row string, width int, selected bool) string {
	if !selected {
		return "  " + pad(row, width-2)
	}
	row = paint(accent, "▌") + " " + pad(row, width-2)
	if m.shade == "" {
		return row
	}
	on := "\x1b[" + string(m.shade) + "m"
	return on + strings.NewReplacer("\x1b[0m", "\x1b[0m"+on, "\x1b[m", "\x1b[m"+on).Replace(row) + "\x1b[0m"
}

// highlight marks a query's words in text that may be painted already, and reports whether there were any.
func highlight(query *search.Query, text string) (string, bool) {
	if query == nil || !query.HasText() {
		return text, false
	}
	plain := ansi.Strip(text)
	var ranges []lipgloss.Range
	for _, r := range query.Highlights(plain) {
		ranges = append(ranges, lipgloss.NewRange(ansi.StringWidth(plain[:r[0]]), ansi.StringWidth(plain[:r[1]]),
			lipgloss.NewStyle().Bold(true).Reverse(true).Foreground(lipgloss.Yellow)))
	}
	return lipgloss.StyleRanges(text, ranges...), len(ranges) > 0
}

// wrapped breaks plain text into painted lines, at most so many.
func wrapped(colour term.Colour, text string, width, most int) (lines []string) {
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, term.Wrap(line, max(width, 2))...)
	}
	if len(lines) > most {
		lines = append(lines[:most-1], term.Fit(lines[most-1]+" "+lines[most]+"…", width))
	}
	for i := range lines {
		lines[i] = paint(colour, lines[i])
	}
	return lines
}

// scroller is a selection in a list that may be longer than its window.
type scroller struct{ at, top int }

// settle keeps the selection in the list and in the window.
func (s *scroller) settle(count, visible int) {
	s.at = max(0, min(s.at, count-1))
	s.top = max(0, min(s.top, s.at, count-visible), s.at-max(visible, 1)+1)
}

// step returns how far a key moves a selection, and false for any other key.
func step(key string, page int) (int, bool) {
	switch key {
	case "up", "ctrl+p", "ctrl+k":
		return -1, true
	case "down", "ctrl+n", "ctrl+j":
		return 1, true
	case "pgup":
		return -max(page-1, 1), true
	case "pgdown":
		return max(page-1, 1), true
	}
	return 0, false
}

func leaves(key string) bool { return key == "esc" || key == "ctrl+c" || key == "ctrl+g" }
