package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"skein/internal/core"
	"skein/internal/harness/all"
	"skein/internal/safetext"
	"skein/internal/stats"
	"skein/internal/term"
)

// statsPage draws a report for a terminal.
type statsPage struct {
	*app
	core.Stats
	options statsOptions
	measure func(*stats.Row) float64
	now     time.Time
	text    strings.Builder
}

// chart is a row of bars.
type chart struct {
	title  string
	rows   []*stats.Row
	colour term.Colour
	name   func(string) string
}

func (p *statsPage) line(text string) {
	p.text.WriteString(strings.TrimRight(term.Fit(text, p.Width), " ") + "\n")
}

func (p *statsPage) draw() string {
	p.headline()
	p.calendar()
	days := slices.Clone(p.Days)
	slices.Reverse(days)
	charts := []chart{
		{"Day", days, term.Green, dayName},
		{"Project", p.Projects, term.Blue, p.app.options.Env.Tilde},
		{"Harness", p.Harnesses, term.Magenta, harnessTitle},
		{"Model", p.Models, term.Cyan, strings.TrimSpace},
	}
	nameWidth := len("Harness")
	for _, c := range charts {
		for _, row := range p.shown(c) {
			nameWidth = max(nameWidth, min(ansi.StringWidth(c.label(row)), 32, p.Width/3))
		}
	}
	for _, c := range charts {
		p.bars(c, nameWidth)
	}
	return p.text.String()
}

func dayName(date string) string {
	day, _ := time.Parse(time.DateOnly, date) // the report spelled it
	return day.Format("Mon " + time.DateOnly)
}

func harnessTitle(name string) string {
	if h, err := all.Find(name); err == nil {
		return h.Info().Title
	}
	return name
}

func (c chart) label(row *stats.Row) string {
	if row.Name == "" {
		return "(unknown)"
	}
	return safetext.Line(c.name(row.Name))
}

func (p *statsPage) shown(c chart) []*stats.Row {
	return c.rows[:min(cmp.Or(p.options.limit, len(c.rows)), len(c.rows))]
}

func (p *statsPage) headline() {
	t, paint := p.Total, p.Style.Paint
	p.line(term.Dotted(
		paint(term.Bold, term.Plural(t.Sessions, "session")), paint(term.Bold, term.Plural(int(t.Prompts), "prompt")),
		paint(term.Bold, hours(t.Active))+" on "+term.Plural(len(p.Days), "day"),
	))
	p.line(paint(term.Bold, term.Rounded(t.Tokens.Total())+" tokens") + paint(term.Dim, fmt.Sprintf(": %s in, %s out, %s cached",
		term.Rounded(t.Tokens.Input), term.Rounded(t.Tokens.Output), term.Rounded(t.Tokens.CacheRead+t.Tokens.CacheWrite))))
	if t.Costed > 0 {
		p.line(paint(term.Bold, dollars(&t)) + paint(term.Dim, " in the "+term.Plural(t.Costed, "session")+" whose CLI recorded a cost"))
	}
}

// hours never counts in days, which would be taken for working days.
func hours(d time.Duration) string {
	if d < 24*time.Hour {
		return term.Duration(d)
	}
	return term.Count(int64(d.Round(time.Hour).Hours())) + "h"
}

func dollars(row *stats.Row) string {
	cents := int64(row.Cost*100 + 0.5)
	if row.Costed == 0 {
		return "-"
	} else if cents == 0 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%s.%02d", term.Count(cents/100), cents%100)
}

func (p *statsPage) calendar() {
	values, last := map[string]float64{}, p.now
	if !p.Before.IsZero() && p.Before.Before(last) {
		last = p.Before.Add(-time.Millisecond)
	}
	first, newest := last, time.Time{}
	for _, row := range slices.Backward(p.Days) {
		if day, err := time.ParseInLocation(time.DateOnly, row.Name, time.Local); err == nil && !day.After(last) {
			values[row.Name], first = p.measure(row), day
			newest = cmp.Or(newest, day)
		}
	}
	if newest.IsZero() {
		return
	} else if last.Sub(newest) > 8*7*24*time.Hour { // a calendar of empty weeks would tell nothing
		last = newest
	}
	p.line("")
	for _, line := range term.Calendar(values, first, last, p.options.by, p.Width, p.Style) {
		p.line(line)
	}
}

// figures are the numbers beside a bar, in the order that a narrow terminal keeps them.
func (p *statsPage) figures(row *stats.Row) []string {
	if row == nil {
		return p.arrange("tokens", "time", "cost", "prompts", "sessions")
	}
	tokens := "-" // none were recorded
	if total := row.Tokens.Total(); total > 0 {
		tokens = term.Rounded(total)
	}
	return p.arrange(tokens, hours(row.Active), dollars(row), term.Count(row.Prompts), term.Count(int64(row.Sessions)))
}

func (p *statsPage) arrange(figures ...string) []string {
	const cost = 2
	first := slices.Index([]string{"tokens", "time", "cost", "prompts"}, p.options.by)
	arranged := []string{figures[first]}
	for i, figure := range figures {
		if i != first && (i != cost || p.Total.Costed > 0) {
			arranged = append(arranged, figure)
		}
	}
	return arranged
}

func (p *statsPage) bars(c chart, nameWidth int) {
	const shortestBar, longestBar = 12, 40
	figureWidth := max(9, len(dollars(&p.Total))+1)
	count := min(max((p.Width-nameWidth-2-shortestBar)/figureWidth, 1), len(p.figures(nil)))
	barWidth := min(max(p.Width-nameWidth-2-count*figureWidth, 0), longestBar)
	aligned := func(figures []string) (first, rest string) {
		for _, figure := range figures[1:count] {
			rest += fmt.Sprintf("%*s", figureWidth, figure)
		}
		return fmt.Sprintf("%*s", figureWidth, figures[0]), rest
	}
	pad := func(text string, width int) string {
		return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
	}
	first, rest := aligned(p.figures(nil))
	p.line("")
	p.line(p.Style.Paint(term.Bold, pad(c.title, nameWidth+2+barWidth)) + p.Style.Paint(term.Dim, first+rest))
	var most float64
	for _, row := range p.shown(c) {
		most = max(most, p.measure(row))
	}
	for _, row := range p.shown(c) {
		first, rest := aligned(p.figures(row))
		bar := p.Style.Paint(c.colour, term.Bar(p.measure(row), most, barWidth))
		p.line(pad(term.FitPath(c.label(row), nameWidth), nameWidth+2) + pad(bar, barWidth) + first + p.Style.Paint(term.Dim, rest))
	}
	if more := len(c.rows) - len(p.shown(c)); more > 0 {
		p.line(p.Style.Paint(term.Dim, fmt.Sprintf("and %s more (-n 0 for all)", term.Count(int64(more)))))
	}
}
