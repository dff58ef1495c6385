package cli

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/parallel"
	"skein/internal/safetext"
	"skein/internal/term"
)

// sessionTable lays sessions out in rows.
type sessionTable struct {
	core  *core.Core
	long  bool
	human bool // short ids and ages, in place of whole values
}

func (t sessionTable) columns(width int) []term.Column {
	last := "LAST "
	if width < 100 { // the headers are far wider than the ages below them
		last = ""
	}
	columns := []term.Column{
		{Header: "HARNESS"},
		{Header: "ID"},
		{Header: "CWD", Min: 10, Fit: term.FitPath, Drop: 1},
		{Header: last + "HUMAN", Drop: 4},
		{Header: last + "ACTIVE", Drop: 2},
		{Header: "STATE", Drop: 3},
	}
	if t.core.HostChoice.IsSet() {
		columns = slices.Insert(columns, 0, term.Column{Header: "HOST"})
	}
	if t.long {
		columns = append(columns,
			term.Column{Header: "STARTED", Drop: 9},
			term.Column{Header: "DURATION", Drop: 6},
			term.Column{Header: "PROMPTS", Drop: 5},
			term.Column{Header: "BRANCH", Min: 8, Drop: 7},
			term.Column{Header: "MODEL", Min: 10, Drop: 8},
		)
	}
	return append(columns, term.Column{Header: "TITLE", Min: 16})
}

// print writes the table. Where the columns of --long cannot fit beside the rest, they get a line of their own.
func (t sessionTable) print(streams *term.Streams, sessions []*catalog.Session) error {
	if !streams.OutIsTerminal {
		return term.Tabbed(streams, sessions, t.appendRow)
	}
	const wideEnough, indent = 140, "    "
	columns, rows := t.columns(streams.Width), t.rows(sessions)
	if !t.long || !t.human || streams.Width >= wideEnough {
		return streams.Table(columns, rows)
	}
	from, to := slices.IndexFunc(columns, func(c term.Column) bool { return c.Header == "STARTED" }), len(columns)-1
	added := make([][]term.Cell, len(rows))
	for i, row := range rows {
		added[i], rows[i] = row[from:to], slices.Concat(row[:from], row[to:])
	}
	second := term.Layout(columns[from:to], added, max(streams.Width-len(indent), 1), streams.Style)
	var page strings.Builder
	for i, line := range term.Layout(slices.Concat(columns[:from], columns[to:]), rows, streams.Width, streams.Style) {
		page.WriteString(line + "\n" + indent + second[i] + "\n")
	}
	streams.EndProgress()
	_, err := io.WriteString(streams.Out, page.String())
	return err
}

func (t sessionTable) rows(sessions []*catalog.Session) [][]term.Cell {
	rows := make([][]term.Cell, len(sessions))
	parallel.Each(sessions, func(i int, s *catalog.Session) { rows[i] = t.row(s) })
	return rows
}

func (t sessionTable) row(s *catalog.Session) []term.Cell { return t.appendRow(nil, s) }

func (t sessionTable) appendRow(row []term.Cell, s *catalog.Session) []term.Cell {
	id, dir := s.ID, t.core.View.Folder(s.CWD)
	if t.human {
		id, dir = s.ShortID, t.core.Env.Tilde(dir)
	}
	row = append(row,
		term.Cell{Text: s.Harness.Info().Program, Colour: term.Magenta},
		term.Cell{Text: safetext.Line(id), Colour: term.Yellow},
		term.Cell{Text: t.known(dir), Colour: term.Blue},
		term.Cell{Text: t.moment(s.LastPrompt())},
		term.Cell{Text: t.moment(s.LastActive)},
		stateCell(s),
	)
	if t.core.HostChoice.IsSet() {
		row = slices.Insert(row, 0, hostCell(s.Host))
	}
	if t.long {
		summary := s.Summary()
		row = append(row,
			term.Cell{Text: t.moment(summary.Started)},
			term.Cell{Text: t.duration(s)},
			term.Cell{Text: strconv.Itoa(summary.Prompts)},
			term.Cell{Text: t.known(summary.Branch)},
			term.Cell{Text: t.known(summary.Model), Colour: term.Dim},
		)
	}
	title := noteMark(s) + heading(t.core.View, s)
	if s.Source.Kept {
		title = "[kept] " + title
	}
	if s.Archived {
		title = "[archived] " + title
	}
	return append(row, term.Cell{Text: title})
}

func stateCell(s *catalog.Session) term.Cell {
	cell := term.Cell{Text: string(s.State), Colour: term.Dim}
	switch s.State {
	case catalog.Running:
		cell.Colour = term.Green
	case catalog.Unknown:
		cell.Colour = term.Yellow
	}
	return cell
}

func (t sessionTable) known(text string) string { return cmp.Or(safetext.Line(text), "-") }

func (t sessionTable) moment(at time.Time) string {
	if t.human || at.IsZero() {
		return term.Age(at, t.core.Now)
	}
	return at.Format(time.RFC3339)
}

func (t sessionTable) duration(s *catalog.Session) string {
	if s.Started().IsZero() {
		return "-"
	}
	return term.Duration(t.core.Duration(s))
}

// mention names a session on one line.
func (a *app) mention(s *catalog.Session) string {
	return strings.Join([]string{
		a.Style.Paint(term.Magenta, s.Harness.Info().Program), a.Style.Paint(term.Yellow, safetext.Line(s.ShortID)), heading(a.options.View, s),
	}, "  ")
}

// heading is a session's title, after the person's name for it.
func heading(view core.View, s *catalog.Session) string {
	if name := view.Name(s); name != "" {
		return name + " · " + view.Title(s)
	}
	return view.Title(s)
}

// noteMark tells how many notes a session has: nothing for none, and "?" if that cannot be read.
func noteMark(s *catalog.Session) string {
	switch count := core.NoteCount(s); {
	case count == nil:
		return "[? notes] "
	case *count == 0:
		return ""
	default:
		return "[" + term.Plural(*count, "note") + "] "
	}
}

// hostCell names the machine that a row is from.
func hostCell(host string) term.Cell {
	if host == "" {
		return term.Cell{Text: "local", Colour: term.Dim}
	}
	return term.Cell{Text: host, Colour: term.Cyan}
}
