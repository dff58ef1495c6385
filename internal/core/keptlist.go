package core

import (
	"context"
	"fmt"
	"time"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/parallel"
	"skein/internal/term"
)

// DueSoon is how long before its deletion a session is pointed out.
const DueSoon = 7 * 24 * time.Hour

// Retention is how long a session will last.
type Retention struct {
	Kept    bool
	Rescued bool      // its CLI has deleted it, and only skein has it
	Expiry  time.Time // from when its CLI may delete it; zero if never, or if it has
	// Due says that it is not kept, and that Expiry is past or within DueSoon.
	Due bool
}

// Retention tells whether a session is kept, and when its CLI deletes it. It reads a file or two.
func (c *Core) Retention(s *catalog.Session) Retention {
	r := Retention{Kept: c.isKept(s) || c.willKeep(s), Rescued: s.Source.Kept}
	if expirer, ok := s.Harness.(harness.Expirer); ok && !r.Rescued {
		r.Expiry = expirer.Expiry(s.Target(), s.LastEntry())
	}
	r.Due = !r.Kept && !r.Expiry.IsZero() && r.Expiry.Sub(c.Now) < DueSoon
	return r
}

// KeptJSON is a kept session and the room that it takes.
type KeptJSON struct {
	SessionJSON
	// Storage is "linked", "copied", or "rescued" once its CLI has deleted it.
	Storage  string `json:"storage"`
	Bytes    int64  `json:"bytes"`
	OwnBytes int64  `json:"own_bytes"` // those that are not shared with the CLI's store

	Session *catalog.Session `json:"-"`
}

// Kept lists the kept sessions, newest activity first.
func (c *Core) Kept(ctx context.Context) ([]KeptJSON, error) {
	if c.vaultProblem != nil {
		return nil, c.vaultProblem
	}
	if err := c.Catalog.ReadAll(ctx); err != nil {
		return nil, err
	}
	c.KeepProblem = c.tendKept()
	sessions := c.Catalog.Select(c.isKept)
	kept := make([]KeptJSON, len(sessions))
	parallel.Each(sessions, func(i int, s *catalog.Session) { kept[i] = c.DescribeKept(s) })
	return kept, nil
}

// DescribeKept measures one kept session.
func (c *Core) DescribeKept(s *catalog.Session) KeptJSON {
	var sources []*harness.Source
	for _, t := range s.Transcripts() {
		sources = append(sources, t.Source)
	}
	use, storage := c.vault.Load().Measure(s.Harness, sources), "linked"
	if s.Source.Kept {
		storage = "rescued"
	} else if use.Copied {
		storage = "copied"
	}
	return KeptJSON{c.View.JSON(s), storage, use.Bytes, use.Own, s}
}

// KeepReport is the state of keeping, for doctor.
type KeepReport struct {
	Dir     string  `json:"dir"`
	All     bool    `json:"all"`
	Problem *string `json:"problem"`
}

// ExamineKept brings the kept sessions up to date, and says what stopped that.
func (c *Core) ExamineKept() KeepReport {
	report := KeepReport{Dir: c.vault.Load().Dir, All: c.vault.Load().All}
	problem := c.vaultProblem
	if problem == nil {
		problem = c.tendKept()
	}
	if problem != nil {
		report.Problem = OrNull(problem.Error())
	}
	return report
}

// When words Expiry to follow "due".
func (r Retention) When(now time.Time) string {
	left := r.Expiry.Sub(now)
	if left <= 0 {
		return "at the next clean-up"
	} else if left < 24*time.Hour {
		return "within a day"
	}
	return fmt.Sprintf("in %s (%s)", term.Plural(int(left.Round(24*time.Hour).Hours()/24), "day"), r.Expiry.Local().Format(time.DateOnly))
}

// willKeep reports whether keep --all covers a session, which it then holds by the end of the command.
func (c *Core) willKeep(s *catalog.Session) bool {
	return canKeep(s.Harness) && c.vault.Load().Covers(s.Ref())
}
