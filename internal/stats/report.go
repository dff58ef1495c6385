// Package stats adds up where time, tokens and money went.
package stats

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"skein/internal/catalog"
	"skein/internal/parallel"
	"skein/internal/session"
	"skein/internal/wire"
)

// Amount is what was spent on something.
type Amount struct {
	Prompts  int64
	Requests int64
	Active   time.Duration
	Tokens   session.Tokens
	Cost     float64 // in US dollars, where a CLI recorded it
}

func (a *Amount) add(b Amount) {
	*a = Amount{a.Prompts + b.Prompts, a.Requests + b.Requests, a.Active + b.Active, a.Tokens.Plus(b.Tokens), a.Cost + b.Cost}
}

func (a *Amount) code(c *wire.Codec) {
	wire.Int(c, &a.Prompts)
	wire.Int(c, &a.Requests)
	wire.Int(c, &a.Active)
	a.Tokens.Code(c)
	c.Float(&a.Cost)
}

// bills is the last running total of each run.
type bills map[uint64]float64

func amountOf(s *session.Spend, bills bills, isHelper bool) Amount {
	a := Amount{Active: time.Duration(s.Active) * time.Millisecond, Tokens: s.Tokens, Cost: s.Cost}
	switch {
	case s.Kind == session.Asked && !isHelper:
		a.Prompts = 1
	case s.Kind == session.Requested:
		a.Requests = 1
	case s.Kind == session.Billed:
		a.Cost, bills[s.Key] = max(s.Cost-bills[s.Key], 0), max(s.Cost, bills[s.Key])
	}
	return a
}

// Row is the amount of one day, project, harness or model.
type Row struct {
	Name string // "" if it is unknown; a day is a local date such as 2027-01-31
	Amount
	Sessions int
	Costed   int // the sessions that record a cost

	counted, costed *catalog.Session
}

func (r *Row) add(s *catalog.Session, a Amount) {
	if r.Amount.add(a); r.counted != s {
		r.Sessions, r.counted = r.Sessions+1, s
	}
	if a.Cost > 0 && r.costed != s {
		r.Costed, r.costed = r.Costed+1, s
	}
}

func (r *Row) merge(other *Row) {
	r.Amount.add(other.Amount)
	r.Sessions, r.Costed = r.Sessions+other.Sessions, r.Costed+other.Costed
}

// Report is a total and four ways to split it. Days are in order; the others have the most tokens first.
type Report struct {
	Total                             Row
	Days, Projects, Harnesses, Models []*Row
}

// Options choose what is counted.
type Options struct {
	Chosen        func(*catalog.Session) bool
	Since, Before time.Time // zero leaves that end open
}

type group map[string]*Row

func (g group) row(name string) *Row {
	row := g[name]
	if row == nil {
		row = &Row{Name: strings.Clone(name)} // it may point into the cache's file
		g[row.Name] = row
	}
	return row
}

func (g group) sorted(order func(a, b *Row) int) []*Row {
	rows := make([]*Row, 0, len(g))
	for _, row := range g {
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b *Row) int { return cmp.Or(order(a, b), strings.Compare(a.Name, b.Name)) })
	return rows
}

func (g group) merge(other group) {
	for name, row := range other {
		g.row(name).merge(row)
	}
}

// tally is a report in the making, of some of the families.
type tally struct {
	*Cache
	Options
	chosen                            map[*catalog.Session]bool
	total                             Row
	days, projects, harnesses, models group

	dayOf  map[int64]string // by quarter of an hour, which no zone divides
	seen   sightings
	buffer []session.Spend
}

// Report adds up the sessions' records. What a fork inherited counts once, for the session that spent it.
func (c *Cache) Report(sessions []*catalog.Session, options Options) Report {
	const shares = 4 // fixed, so that costs are summed in the same order everywhere
	chosen, all := make(map[*catalog.Session]bool, len(sessions)), families(sessions)
	for _, s := range sessions {
		chosen[s] = options.Chosen(s)
	}
	tallies := make([]*tally, shares)
	parallel.Each(tallies, func(share int, _ *tally) {
		t := &tally{
			Cache: c, Options: options, chosen: chosen, days: group{}, projects: group{}, harnesses: group{}, models: group{},
			dayOf: map[int64]string{}, seen: sightings{map[uint64]int64{}, map[uint64]*catalog.Session{}},
		}
		for i := share; i < len(all); i += shares {
			t.addFamily(all[i])
		}
		tallies[share] = t
	})
	t := tallies[0]
	for _, other := range tallies[1:] {
		t.total.merge(&other.total)
		t.days.merge(other.days)
		t.projects.merge(other.projects)
		t.harnesses.merge(other.harnesses)
		t.models.merge(other.models)
	}
	busiest := func(a, b *Row) int { return cmp.Compare(b.Tokens.Total(), a.Tokens.Total()) }
	return Report{t.total, t.days.sorted(func(_, _ *Row) int { return 0 }), t.projects.sorted(busiest), t.harnesses.sorted(busiest), t.models.sorted(busiest)}
}

func (t *tally) day(at int64) string {
	const quarter = 15 * 60 * 1000
	name, known := t.dayOf[at/quarter]
	if !known && at != 0 {
		name = time.UnixMilli(at).Format(time.DateOnly)
		t.dayOf[at/quarter] = name
	}
	return name
}

func (t *tally) covers(at int64) bool {
	return (t.Since.IsZero() || at >= t.Since.UnixMilli()) && (t.Before.IsZero() || at < t.Before.UnixMilli())
}

// add counts the amounts that a session spent on one day, by model.
func (t *tally) add(s *catalog.Session, day string, models []string, amounts []Amount) {
	for i, a := range amounts {
		if a != (Amount{}) {
			t.count(s, day, models[i], a)
		}
	}
}

func (t *tally) count(s *catalog.Session, day, model string, a Amount) {
	for _, row := range [...]*Row{&t.total, t.days.row(day), t.projects.row(s.CWD), t.harnesses.row(s.Harness.Info().Name), t.models.row(model)} {
		row.add(s, a)
	}
}

// countIdle counts a session that spent nothing of its own, such as a fork that was never prompted.
func (t *tally) countIdle(s *catalog.Session) {
	if at := max(s.LastActive.UnixMilli(), 0); t.total.counted != s && t.chosen[s] && t.covers(at) {
		t.count(s, t.day(at), s.Summary().Model, Amount{})
	}
}
