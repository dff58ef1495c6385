package term

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Wrap breaks one line of plain text to a number of cells, and hangs the rest below
// its indent or bullet. A width of zero leaves it whole.
func Wrap(line string, width int) []string {
	if width <= 0 {
		return []string{line}
	}
	if line = strings.ReplaceAll(line, "\t", "    "); len(line) <= width {
		return []string{line}
	}
	text := strings.TrimLeft(line, " ")
	if marker, rest, ok := strings.Cut(text, " "); ok && isListMarker(marker) {
		text = rest
	}
	lead := line[:len(line)-len(text)]
	if len(lead) > width/2 {
		lead, text = "", line
	}
	var lines []string
	for wrapped := range strings.SplitSeq(ansi.Wrap(text, width-len(lead), ""), "\n") {
		for piece := range strings.SplitSeq(ansi.Hardwrap(wrapped, width-len(lead), true), "\n") { // Wrap can overrun at a hyphen
			lines, lead = append(lines, lead+piece), strings.Repeat(" ", len(lead))
		}
	}
	return lines
}

func isListMarker(word string) bool {
	sign := strings.TrimLeft(word, "0123456789")
	return word == "-" || word == "*" || len(word) <= 3 && sign != word && (sign == "." || sign == ")")
}
