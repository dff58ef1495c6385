package term

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const gap = 2

// Column describes one column of a table on a terminal.
type Column struct {
	Header string
	// Min is the narrowest that its cells may be cut to. Zero never cuts them.
	Min int
	// Fit cuts a cell; the default keeps its start.
	Fit func(text string, width int) string
	// Drop, if not zero, lets a narrow terminal do without the column, the greatest first.
	Drop int
}

// Cell is text that is safe to print.
type Cell struct {
	Text   string
	Colour Colour
}

// Table prints rows: on a terminal under headers and fitted to its width, and
// in a pipe whole and separated by tabs.
func (s *Streams) Table(columns []Column, rows [][]Cell) error {
	if !s.OutIsTerminal {
		return Tabbed(s, rows, func(_, row []Cell) []Cell { return row })
	}
	s.EndProgress()
	_, err := io.WriteString(s.Out, strings.Join(Layout(columns, rows, s.Width, s.Style), "\n")+"\n")
	return err
}

// Tabbed prints a row for each item, as Table does in a pipe. row appends to the cells
// that it is given, and may be called concurrently.
func Tabbed[T any](s *Streams, items []T, row func([]Cell, T) []Cell) error {
	return writeEach(s, items, func(out *bytes.Buffer, _ bool, chunk []T) error {
		var cells []Cell
		for _, item := range chunk {
			cells = row(cells[:0], item)
			for i, cell := range cells {
				if i > 0 {
					out.WriteByte('\t')
				}
				out.WriteString(s.Style.Paint(cell.Colour, cell.Text))
			}
			out.WriteByte('\n')
		}
		return nil
	})
}

// Layout returns the header line and a line for each row, none wider than width.
func Layout(columns []Column, rows [][]Cell, width int, style Style) []string {
	header := make([]Cell, len(columns))
	for i, column := range columns {
		header[i] = Cell{column.Header, Dim}
	}
	rows = slices.Concat([][]Cell{header}, rows)
	widths := fitWidths(columns, rows, width)
	lines := make([]string, len(rows))
	for r, row := range rows {
		var line strings.Builder
		padding := 0
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			fit := columns[i].Fit
			if fit == nil {
				fit = Fit
			}
			text := fit(cell.Text, widths[i])
			if text != "" {
				line.WriteString(strings.Repeat(" ", padding) + style.Paint(cell.Colour, text))
				padding = 0
			}
			padding += widths[i] - ansi.StringWidth(text) + gap
		}
		lines[r] = Fit(line.String(), width)
	}
	return lines
}

// fitWidths drops columns until the rest fit at their narrowest, then shares out what is left.
func fitWidths(columns []Column, rows [][]Cell, width int) []int {
	wanted, widths := make([]int, len(columns)), make([]int, len(columns))
	spare := width + gap
	for i, column := range columns {
		for _, row := range rows {
			wanted[i] = max(wanted[i], ansi.StringWidth(row[i].Text))
		}
		if widths[i] = wanted[i]; column.Min > 0 {
			widths[i] = min(wanted[i], column.Min)
		}
		spare -= widths[i] + gap
	}
	for spare < 0 {
		victim := -1
		for i, column := range columns {
			if widths[i] > 0 && column.Drop > 0 && (victim < 0 || column.Drop > columns[victim].Drop) {
				victim = i
			}
		}
		if victim < 0 {
			break
		}
		spare, widths[victim], wanted[victim] = spare+widths[victim]+gap, 0, 0
	}
	// The last column, which says most, grows twice as fast as the others.
	for grew := true; grew; {
		grew = false
		for i := range columns {
			step := 1
			if i == len(columns)-1 {
				step = 2
			}
			if step = min(step, wanted[i]-widths[i], spare); step > 0 {
				widths[i], spare, grew = widths[i]+step, spare-step, true
			}
		}
	}
	return widths
}
