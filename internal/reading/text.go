package reading

import (
	"cmp"
	"strings"

	"skein/internal/term"
)

const (
	pipeWidth          = 200 // of a folded line, where there is no screen to fit
	keptHead, keptTail = 3, 2
)

// hasMargin reports whether there is room for ids beside the text. Otherwise they go above it.
func (l *Layout) hasMargin() bool { return !l.NoIDs && (l.Width == 0 || l.IDWidth <= l.Width/5) }

// room returns the cells left for text, or zero for any number.
func (l *Layout) room(used int) int {
	if l.Width == 0 {
		return 0
	} else if l.hasMargin() {
		used += l.IDWidth + 2
	}
	if l.tag() != "" {
		used += 2
	}
	return max(l.Width-used, 2)
}

// tag marks, in two cells, every line that is not of the main conversation.
func (l *Layout) tag() string {
	switch {
	case l.entry == nil:
	case l.entry.Abandoned:
		return l.Style.Paint(term.Magenta, "╎ ")
	case l.entry.Agent != nil:
		return l.Style.Paint(term.Blue, "» ")
	}
	return ""
}

func (l *Layout) add(text string) {
	if l.Width > 0 && len(text) > l.Width {
		text = term.Fit(text, l.Width)
	}
	l.lines = append(l.lines, Line{strings.TrimRight(text, " "), l.entry})
}

// put adds a line of the current entry, beside its id unless the line above is of the same entry.
func (l *Layout) put(text string) {
	id, padding := "", l.IDWidth+2
	if e := l.entry; e != nil && e != l.named && !l.NoIDs {
		colour := term.Dim
		if e.Target {
			colour = "7;" + term.Yellow
		} else if e.OpensTurn {
			colour = term.Yellow
		}
		l.named, id, padding = e, l.Style.Paint(colour, e.ShortID), max(padding-len(e.ShortID), 1)
	}
	if l.hasMargin() {
		l.add(id + strings.Repeat(" ", padding) + l.tag() + text)
		return
	}
	if id != "" && (l.previous != tools || l.entry.Target) {
		l.add(id)
	}
	l.add(l.tag() + text)
}

// fit adds a line, cut to the room that there is.
func (l *Layout) fit(text string) {
	l.put(term.Fit(strings.ReplaceAll(text, "\t", "    "), cmp.Or(l.room(0), pipeWidth)))
}

// wrap adds all of a text behind a prefix of two cells, or none.
func (l *Layout) wrap(prefix string, colour term.Colour, text string) {
	room := l.room(min(len(prefix), 2))
	for line := range strings.SplitSeq(text, "\n") {
		for _, piece := range term.Wrap(line, room) {
			l.put(prefix + l.Style.Paint(colour, piece))
		}
	}
}

// excerpt adds output behind a bar: all of it if it is wanted whole, else its start and end.
func (l *Layout) excerpt(colour term.Colour, text string) {
	if text = strings.TrimLeft(strings.TrimRight(text, " \t\n"), "\n"); text == "" {
		return
	}
	bar := l.Style.Paint(term.Dim, "│ ")
	if l.whole() {
		l.wrap(bar, colour, text)
		return
	}
	head, left, tail := ends(text, cmp.Or(l.room(2), pipeWidth-2))
	for _, line := range head {
		l.fit(bar + l.Style.Paint(colour, line))
	}
	if left > 0 {
		l.fit(l.Style.Paint(term.Dim, "┊ "+term.Plural(left, "more line")))
	}
	for _, line := range tail {
		l.fit(bar + l.Style.Paint(colour, line))
	}
}

// ends returns the first and last lines of a text, and how many lie between them.
func ends(text string, width int) (head []string, left int, tail []string) {
	if !strings.Contains(text, "\n") && len(text) <= 1<<20 { // one long line has a start and an end too
		text = strings.Join(term.Wrap(text, width), "\n")
	}
	if left = strings.Count(text, "\n") + 1 - keptHead - keptTail; left <= 1 {
		return strings.Split(text, "\n"), 0, nil
	}
	from := len(text)
	for range keptTail {
		from = strings.LastIndexByte(text[:from], '\n')
	}
	return strings.SplitN(text, "\n", keptHead+1)[:keptHead], left, strings.Split(text[from+1:], "\n")
}

// markdown adds a reply, with its headings, emphasis and code picked out.
func (l *Layout) markdown(text string) {
	fenced := false
	for line := range strings.SplitSeq(text, "\n") {
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(trimmed, "```"):
			fenced = !fenced
			l.wrap("", term.Dim, line)
		case fenced:
			l.wrap("", term.Cyan, line)
		case strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " "):
			l.wrap("", term.Bold, line)
		default:
			l.prose(line)
		}
	}
}

// prose paints each wrapped line by itself, since a pager forgets colours at a line's end.
func (l *Layout) prose(line string) {
	if !l.Style || strings.Count(line, "`")%2 != 0 || strings.Count(line, "**")%2 != 0 {
		l.wrap("", term.Plain, line)
		return
	}
	code, bold := false, false
	for _, piece := range term.Wrap(line, l.room(0)) {
		var painted strings.Builder
		for i, span := range strings.Split(piece, "`") {
			if code = code != (i > 0); code {
				painted.WriteString(l.Style.Paint(term.Cyan, span))
				continue
			}
			for j, run := range strings.Split(span, "**") {
				if bold = bold != (j > 0); bold {
					run = l.Style.Paint(term.Bold, run)
				}
				painted.WriteString(run)
			}
		}
		l.put(painted.String())
	}
}
