package core

import (
	"context"
	"math"
	"strings"
	"sync"
	"time"

	"skein/internal/catalog"
	"skein/internal/harness/all"
	"skein/internal/stats"
)

// Stats is a report and the period that it was asked for. A zero time leaves that end open.
type Stats struct {
	stats.Report
	Since, Before time.Time
}

func (c *Core) openUsage() *stats.Cache {
	return stats.Open(c.CacheDir(), catalog.Version(all.Harnesses()))
}

// Stats adds up what the chosen sessions spent. The filter's times bound what
// is counted, so a long session gives only its part of the period.
func (c *Core) Stats(ctx context.Context, filter Filter) (s Stats, err error) {
	for moment, text := range map[*time.Time]*string{&s.Since: &filter.Since, &s.Before: &filter.Before} {
		if typed := strings.ReplaceAll(*text, " ", ""); typed != "" {
			if *moment, err = ParseMoment(typed, c.Now); err != nil {
				return s, err
			}
		}
		*text = ""
	}
	chosen, err := c.Matcher(filter)
	if err != nil {
		return s, err
	}
	var usage *stats.Cache
	var loading sync.WaitGroup
	loading.Go(func() { usage = c.openUsage() })
	c.Catalog.Sessions() // put together meanwhile; they last unless a transcript has changed
	loading.Wait()
	defer usage.Close()
	if err := usage.Update(ctx, c.Catalog, c.progress("Adding up sessions")); err != nil {
		return s, err
	}
	s.Report = usage.Report(c.Catalog.Sessions(), stats.Options{Chosen: chosen, Since: s.Since, Before: s.Before})
	for _, project := range s.Projects {
		project.Name = c.View.Folder(project.Name)
	}
	return s, nil
}

func (c *Core) pruneUsage() {
	usage := c.openUsage()
	defer usage.Close()
	usage.Prune(c.Catalog)
}

// StatsJSON is Stats as programs see it.
type StatsJSON struct {
	Since     *string           `json:"since"`
	Before    *string           `json:"before"`
	Total     AmountJSON        `json:"total"`
	Days      []NamedAmountJSON `json:"days"`
	Projects  []NamedAmountJSON `json:"projects"`
	Harnesses []NamedAmountJSON `json:"harnesses"`
	Models    []NamedAmountJSON `json:"models"`
}

// AmountJSON is what was spent on something.
type AmountJSON struct {
	Sessions       int        `json:"sessions"`
	Prompts        int64      `json:"prompts"`
	Requests       int64      `json:"requests"`
	ActiveSeconds  int64      `json:"active_seconds"`
	Tokens         TokensJSON `json:"tokens"`
	Cost           *float64   `json:"cost_usd"`
	CostedSessions int        `json:"costed_sessions"`
}

// NamedAmountJSON is the amount of one day, project, harness or model.
type NamedAmountJSON struct {
	Name *string `json:"name"`
	AmountJSON
}

// JSON describes the report.
func (s Stats) JSON() StatsJSON {
	named := func(rows []*stats.Row) []NamedAmountJSON {
		described := make([]NamedAmountJSON, len(rows))
		for i, row := range rows {
			described[i] = NamedAmountJSON{OrNull(row.Name), amountJSON(row)}
		}
		return described
	}
	return StatsJSON{
		OrNull(Timestamp(s.Since)), OrNull(Timestamp(s.Before)), amountJSON(&s.Total), named(s.Days), named(s.Projects), named(s.Harnesses), named(s.Models),
	}
}

func amountJSON(row *stats.Row) AmountJSON {
	described := AmountJSON{row.Sessions, row.Prompts, row.Requests, int64(row.Active.Seconds()), TokensJSON{row.Tokens, row.Tokens.Total()}, nil, row.Costed}
	if row.Costed > 0 {
		described.Cost = new(math.Round(row.Cost*1e6) / 1e6) // a sum of floats ends in noise
	}
	return described
}
