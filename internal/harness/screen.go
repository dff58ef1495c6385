package harness

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Screen is what a pane shows.
type Screen struct {
	Title            string
	Lines            []string // without styles or trailing space
	Styled           []string // the same lines with their escape sequences
	CursorX, CursorY int
}

// NewScreen takes a pane's contents with their escape sequences.
func NewScreen(title, styled string, cursorX, cursorY int) Screen {
	s := Screen{Title: title, Styled: strings.Split(strings.TrimSuffix(styled, "\n"), "\n"), CursorX: cursorX, CursorY: cursorY}
	for _, line := range s.Styled {
		s.Lines = append(s.Lines, strings.TrimRight(strings.ReplaceAll(ansi.Strip(line), "\u00a0", " "), " "))
	}
	return s
}

// Line returns a row without surrounding space, and "" for one outside the screen.
func (s Screen) Line(row int) string {
	if row < 0 || row >= len(s.Lines) {
		return ""
	}
	return strings.TrimSpace(s.Lines[row])
}

// Last returns the lowest row that match accepts, or -1.
func (s Screen) Last(match func(row int) bool) int {
	row := len(s.Lines) - 1
	for row >= 0 && !match(row) {
		row--
	}
	return row
}

// Shows reports whether the rows from one on hold any of the phrases, in any case and however they wrap.
func (s Screen) Shows(from int, phrases ...string) bool {
	text := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(s.Lines[min(max(from, 0), len(s.Lines)):], " "), "│", " ")), " "))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, strings.ToLower(phrase)) })
}

// Foot returns the first of the last few rows that are not blank.
func (s Screen) Foot(rows int) int {
	return max(0, s.Last(func(row int) bool {
		if s.Line(row) != "" {
			rows--
		}
		return rows == 0
	}))
}

// Ruled returns the lowest two horizontal rules, which frame the input box of several CLIs. Without two, top is -1.
func (s Screen) Ruled() (top, bottom int) {
	isRule := func(row int) bool { return strings.HasPrefix(s.Lines[row], "──") }
	bottom = s.Last(isRule)
	return s.Last(func(row int) bool { return row < bottom && isRule(row) }), bottom
}

// EmptyBox reports whether the rules frame one row that holds only a marker, the cursor and perhaps a faint hint.
func (s Screen) EmptyBox(marker string) bool {
	top, bottom := s.Ruled()
	return top >= 0 && bottom == top+2 && s.CursorY == top+1 && s.CursorX == ansi.StringWidth(marker) && s.Solid(top+1) == strings.TrimSpace(marker)
}

// Solid is Line without faint text, in which CLIs show hints and suggestions.
func (s Screen) Solid(row int) string {
	if row < 0 || row >= len(s.Styled) {
		return ""
	}
	var solid, underCursor strings.Builder
	var faint, reverse bool
	for i, piece := range strings.Split(s.Styled[row], "\x1b[") {
		if i > 0 {
			var codes string
			codes, piece, _ = strings.Cut(piece, "m")
			faint, reverse = applyStyle(codes, faint, reverse)
		}
		switch {
		case piece == "":
		case faint:
			underCursor.Reset() // a drawn cursor covers the hint's first letter
		case reverse && underCursor.Len() == 0 && utf8.RuneCountInString(piece) == 1:
			underCursor.WriteString(piece)
		default:
			solid.WriteString(underCursor.String() + piece)
			underCursor.Reset()
		}
	}
	return strings.TrimSpace(solid.String() + underCursor.String())
}

func applyStyle(codes string, faint, reverse bool) (_, _ bool) {
	for code := range strings.SplitSeq(codes, ";") {
		switch code {
		case "38", "48", "58": // the rest is a colour
			return faint, reverse
		case "", "0":
			faint, reverse = false, false
		case "2", "22":
			faint = code == "2"
		case "7", "27":
			reverse = code == "7"
		}
	}
	return faint, reverse
}

// Spins reports whether text holds a braille spinner.
func Spins(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return '⠁' <= r && r <= '⣿' })
}

// Dialog describes an open dialog by the lowest question on the screen.
func (s Screen) Dialog() Sight {
	sight := Sight{State: NeedsYou}
	s.Last(func(row int) bool {
		question, _, asks := strings.Cut(strings.Trim(s.Line(row), "│┃ ")+" ", "? ")
		if first, _ := utf8.DecodeRuneInString(question); asks && unicode.IsLetter(first) && !strings.HasSuffix(question, " ") {
			sight.Detail = question + "?"
		}
		return sight.Detail != ""
	})
	return sight
}

// Text returns the screen without its styles and its blank end.
func (s Screen) Text() string { return strings.TrimRight(strings.Join(s.Lines, "\n"), "\n") }
