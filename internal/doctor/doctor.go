// Package doctor accounts for every transcript in the stores, and checks what skein depends on.
package doctor

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"skein/internal/catalog"
	"skein/internal/config"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/launch"
	"skein/internal/safefile"
)

// Report is what doctor found.
type Report struct {
	Harnesses []HarnessReport `json:"harnesses"`
	Tmux      *string         `json:"tmux"` // its path, if it is installed
	Git       *string         `json:"git"`
	Config    *string         `json:"config"`
	Cache     *CacheReport    `json:"cache"`
	Keep      core.KeepReport `json:"keep"`
}

// HarnessReport is the state of one harness's stores.
type HarnessReport struct {
	Harness   string        `json:"harness"`
	Title     string        `json:"-"`
	Program   *string       `json:"program"` // its path, if it is installed
	Stores    []StoreReport `json:"stores"`
	Sessions  int           `json:"sessions"`
	Archived  int           `json:"archived"`
	Subagents int           `json:"subagents"`
	Kept      int           `json:"kept"`
	Rescued   int           `json:"rescued"`  // of the kept, those that the CLI has deleted
	Expiring  int           `json:"expiring"` // not kept, and the CLI will delete them
	Due       int           `json:"due"`      // of the expiring, those within core.DueSoon
	Skipped   []Skipped     `json:"skipped"`
}

// StoreReport is one place that was looked at.
type StoreReport struct {
	Root   string `json:"root"`
	Exists bool   `json:"exists"`
	Extra  bool   `json:"from_config"`
}

// Skipped is a file or a record that is in no answer.
type Skipped struct {
	Path   string  `json:"path"`
	Record *string `json:"record"`
	Reason string  `json:"reason"`
	Fault  bool    `json:"fault"` // false for what stores normally hold, such as empty sessions
}

// CacheReport is the state of the cache.
type CacheReport struct {
	Dir     string  `json:"dir"`
	Bytes   int64   `json:"bytes"`
	Problem *string `json:"problem"`
}

// Examine reads every store and accounts for each transcript in it.
func Examine(ctx context.Context, c *core.Core) (report Report, err error) {
	if err := c.Catalog.ReadAll(ctx); err != nil {
		return report, err
	}
	report.Keep, report.Tmux, report.Git = c.ExamineKept(), installed("tmux"), installed("git")
	for _, h := range all.Harnesses() {
		report.Harnesses = append(report.Harnesses, examineHarness(c, h))
	}
	if _, err := os.Stat(config.Path(c.Env)); err == nil {
		report.Config = core.OrNull(config.Path(c.Env))
	}
	if !c.NoCache {
		report.Cache = examineCache(c)
	}
	return report, nil
}

func installed(program string) *string {
	path, _ := launch.Find(program)
	return core.OrNull(path)
}

func examineHarness(c *core.Core, h harness.Harness) HarnessReport {
	r := HarnessReport{Harness: h.Info().Name, Title: h.Info().Title, Program: installed(h.Info().Program), Stores: []StoreReport{}, Skipped: []Skipped{}}
	for _, store := range c.Catalog.Stores {
		if store.Harness != h {
			continue
		}
		_, err := os.Stat(store.Root)
		r.Stores = append(r.Stores, StoreReport{Root: store.Root, Exists: !os.IsNotExist(err), Extra: store.Extra})
		for _, problem := range store.Problems {
			r.Skipped = append(r.Skipped, Skipped{Path: store.Root, Reason: problem.Error(), Fault: true})
		}
		for _, path := range slices.Sorted(slices.Values(store.Strays)) {
			r.Skipped = append(r.Skipped, Skipped{Path: path, Reason: core.StrayReason, Fault: true})
		}
	}
	for _, s := range c.Catalog.Sessions() { // this also tells each transcript its session
		if s.Harness == h {
			r.countRetention(c.Retention(s))
		}
	}
	for _, t := range c.Catalog.Transcripts {
		if t.Harness == h {
			r.account(t)
		}
	}
	return r
}

func (r *HarnessReport) account(t *catalog.Transcript) {
	skip := func(record, reason string, fault bool) {
		r.Skipped = append(r.Skipped, Skipped{t.Source.Path, core.OrNull(record), reason, fault})
	}
	skips := t.Skips()
	for _, record := range skips.First {
		skip(record.Where, record.Reason, true)
	}
	if more := skips.Count - len(skips.First); more > 0 {
		skip(fmt.Sprintf("%d more records", more), "damaged likewise", true)
	}
	if t.HasUnknownFormat() {
		skip("", "a format that skein does not know: "+t.Summary().Unknown, true)
	}
	switch s := t.Session; {
	case t.Err != nil:
		skip("", t.Err.Error(), t.Unreadable() != nil)
	case t.IsHelper() && s != nil:
		r.Subagents++
	case t.IsHelper():
		skip("", "a subagent's transcript whose session is not listed", false)
	case s == nil && t.Spoken():
		skip("", "its header is lost, and with it the session's id", true)
	case s == nil && !t.HasUnknownFormat():
		skip("", "empty: no conversation in it", false)
	case s == nil:
	case slices.Contains(s.Helpers, t): // an earlier part of it
	case s.Transcript != t:
		skip("", "an older or shorter copy of "+s.ShortID, false)
	case s.Archived:
		r.Archived++
	default:
		r.Sessions++
	}
}

// countRetention adds a session to its harness's counts.
func (r *HarnessReport) countRetention(retention core.Retention) {
	switch {
	case retention.Rescued:
		r.Kept, r.Rescued = r.Kept+1, r.Rescued+1
	case retention.Kept:
		r.Kept++
	case retention.Due:
		r.Expiring, r.Due = r.Expiring+1, r.Due+1
	case !retention.Expiry.IsZero():
		r.Expiring++
	}
}

func examineCache(c *core.Core) *CacheReport {
	report := &CacheReport{Dir: c.CacheDir()}
	err := c.Catalog.Save()
	if probe := filepath.Join(report.Dir, "writable"); err == nil {
		if err = safefile.Replace(probe, []byte{0}); err == nil {
			err = os.Remove(probe)
		}
	}
	if err != nil {
		report.Problem = core.OrNull("it cannot be written, so every command reads the stores again: " + err.Error())
	}
	_ = filepath.WalkDir(report.Dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				report.Bytes += info.Size()
			}
		}
		return nil
	})
	return report
}
