package tui

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"skein/internal/safetext"
	"skein/internal/term"
)

// pasted marks the key press that stands for a paste, so that its text is never taken for a key's name.
const pasted = tea.ModHyper

// nameOf spells a key as the tables of keys do.
func nameOf(key tea.KeyPressMsg) string {
	if key.Mod == pasted {
		return ""
	}
	return key.String()
}

// field is a line of text with a shell's editing keys. It stands in for bubbles' textinput, whose
// clipboard package searches PATH as the program starts, and so would slow every command.
type field struct {
	text []rune
	at   int
}

func (f *field) String() string { return string(f.text) }

func (f *field) set(text string) { *f = field{}; f.insert(text) }

func (f *field) insert(text string) {
	typed := []rune(strings.NewReplacer("\n", " ", "\t", " ").Replace(safetext.Block(text)))
	f.text, f.at = slices.Concat(f.text[:f.at], typed, f.text[f.at:]), f.at+len(typed)
}

func (f *field) remove(from, to int) { f.text, f.at = slices.Concat(f.text[:from], f.text[to:]), from }

// edit applies a key, and reports whether it was one of the field's.
func (f *field) edit(key tea.KeyPressMsg) bool {
	switch nameOf(key) {
	case "left":
		f.at = f.previous()
	case "right":
		f.at = f.next()
	case "home", "ctrl+a":
		f.at = 0
	case "end", "ctrl+e":
		f.at = len(f.text)
	case "alt+b", "alt+left", "ctrl+left":
		f.at = f.word(-1)
	case "alt+f", "alt+right", "ctrl+right":
		f.at = f.word(1)
	case "backspace", "shift+backspace", "ctrl+h":
		f.remove(f.previous(), f.at)
	case "delete", "ctrl+d":
		f.remove(f.at, f.next())
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		f.remove(f.word(-1), f.at)
	case "alt+d":
		f.remove(f.at, f.word(1))
	case "ctrl+u":
		f.remove(0, f.at)
	default:
		f.insert(key.Text)
		return key.Text != ""
	}
	return true
}

// after returns where the character at a position ends: an emoji or an accented letter can be several runes.
func (f *field) after(at int) int {
	cluster, _ := ansi.FirstGraphemeCluster(string(f.text[at:min(at+32, len(f.text))]), ansi.GraphemeWidth)
	return at + len([]rune(cluster))
}

func (f *field) next() int { return f.after(f.at) }

func (f *field) previous() (start int) {
	for start < f.at && f.after(start) < f.at {
		start = f.after(start)
	}
	return start
}

// word returns the far edge of the next word in a direction.
func (f *field) word(step int) int {
	at := f.at
	for _, space := range []bool{true, false} {
		for ahead := at + min(step, 0); ahead >= 0 && ahead < len(f.text) && unicode.IsSpace(f.text[ahead]) == space; ahead += step {
			at += step
		}
	}
	return at
}

// view returns the part of the text around the cursor that fits, and the cursor's cell.
func (f *field) view(width int, placeholder string) (string, int) {
	if len(f.text) == 0 {
		return paint(term.Dim, term.Fit(placeholder, width)), 0
	}
	before := string(f.text[:f.at])
	if over := ansi.StringWidth(before) - (width - 2); over > 0 {
		before = ansi.TruncateLeft(before, over+1, "…")
	}
	return term.Fit(before+string(f.text[f.at:]), width), ansi.StringWidth(before)
}
