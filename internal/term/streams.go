// Package term prints for people on a terminal and for programs in a pipe.
package term

import (
	"fmt"
	"io"
	"os"
	"strconv"

	xterm "golang.org/x/term"

	"skein/internal/osenv"
	"skein/internal/safetext"
)

// Streams are a command's input and outputs. Results go to Out; hints, warnings
// and progress go to Err.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer

	InIsTerminal, OutIsTerminal, ErrIsTerminal bool
	Width                                      int
	// Style colours what goes to Out, and ErrStyle what goes to Err.
	Style, ErrStyle Style

	progress progress
}

// System returns the process's own streams.
func System(env osenv.Env) *Streams {
	isTerminal := func(f *os.File) bool { return xterm.IsTerminal(int(f.Fd())) }
	s := &Streams{
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		InIsTerminal: isTerminal(os.Stdin), OutIsTerminal: isTerminal(os.Stdout), ErrIsTerminal: isTerminal(os.Stderr),
	}
	if s.Width, _, _ = xterm.GetSize(int(os.Stdout.Fd())); s.Width <= 0 {
		if s.Width, _ = strconv.Atoi(env.Get("COLUMNS")); s.Width <= 0 {
			s.Width = 100
		}
	}
	colours := func(terminal bool) Style {
		forced := env.Get("CLICOLOR_FORCE") != "" && env.Get("CLICOLOR_FORCE") != "0"
		return Style(env.Get("NO_COLOR") == "" && (forced || terminal && env.Get("TERM") != "dumb"))
	}
	s.Style, s.ErrStyle = colours(s.OutIsTerminal), colours(s.ErrIsTerminal)
	return s
}

// Warn tells of something that makes the result less than it should be.
func (s *Streams) Warn(message string) {
	s.EndProgress()
	fmt.Fprintln(s.Err, s.ErrStyle.Paint(Yellow, "warning:"), safetext.Line(message))
}

// Hint adds a remark that is not part of the result.
func (s *Streams) Hint(format string, args ...any) {
	s.EndProgress()
	fmt.Fprintln(s.Err, s.ErrStyle.Paint(Dim, safetext.Block(fmt.Sprintf(format, args...))))
}

// Style says whether to colour.
type Style bool

// Colour is an SGR parameter. Only the terminal's own palette is used, so that
// text suits light and dark backgrounds alike.
type Colour string

// The colours.
const (
	Plain     Colour = ""
	Bold      Colour = "1"
	Dim       Colour = "2"
	Red       Colour = "31"
	Green     Colour = "32"
	Yellow    Colour = "33"
	Blue      Colour = "34"
	Magenta   Colour = "35"
	Cyan      Colour = "36"
	Highlight Colour = "1;31"
)

// Paint colours text that is already safe to print.
func (s Style) Paint(colour Colour, text string) string {
	if !s || colour == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}
