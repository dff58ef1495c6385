package core

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"skein/internal/catalog"
	"skein/internal/harness/all"
	"skein/internal/osenv"
	"skein/internal/session"
)

// Filter chooses sessions, with its values as a person typed them. The values of
// one list are alternatives; all the fields must hold.
type Filter struct {
	Harnesses []string
	States    []string
	Dirs      []string // the session's folder is one of these or below it
	Files     []string // the session edited one of these
	Branches  []string
	Since     string
	Before    string
	Archived  bool // include archived sessions
	Sides     Sides
	// Only, if set, must accept a session too. It comes from a rule, such as a Scope, and not from typing.
	Only func(*catalog.Session) bool `json:"-"`
}

// needsWholeSessions reports whether the filter looks at more than a peek can tell.
func (f Filter) needsWholeSessions() bool {
	return len(f.States)+len(f.Dirs)+len(f.Files)+len(f.Branches) > 0 || f.Since != "" || f.Before != "" || f.Only != nil
}

// IsNarrowing reports whether the filter leaves out more than archived sessions.
func (f Filter) IsNarrowing() bool {
	return f.needsWholeSessions() || len(f.Harnesses) > 0 || f.Sides != Sides{}
}

type test = func(*catalog.Session) bool

// Matcher checks a filter's values and returns its test.
func (c *Core) Matcher(f Filter) (func(*catalog.Session) bool, error) {
	var required [][]test
	for _, field := range []struct {
		values []string
		parse  func(string) (test, error)
	}{
		{f.Harnesses, harnessTest},
		{f.States, stateTest},
		{f.Dirs, c.dirTest},
		{f.Branches, branchTest},
		{strings.Fields(strings.ReplaceAll(f.Since, " ", "")), c.timeTest(true)},
		{strings.Fields(strings.ReplaceAll(f.Before, " ", "")), c.timeTest(false)},
		{f.Files, c.fileTest},
	} {
		var alternatives []test
		for _, value := range field.values {
			alternative, err := field.parse(value)
			if err != nil {
				return nil, err
			}
			alternatives = append(alternatives, alternative)
		}
		if len(alternatives) > 0 {
			required = append(required, alternatives)
		}
	}
	return func(s *catalog.Session) bool {
		for _, alternatives := range required {
			if !slices.ContainsFunc(alternatives, func(holds test) bool { return holds(s) }) {
				return false
			}
		}
		return (f.Archived || !s.Archived) && f.Sides.holds(s) && (f.Only == nil || f.Only(s))
	}, nil
}

func harnessTest(name string) (test, error) {
	h, err := all.Find(strings.TrimSpace(name))
	return func(s *catalog.Session) bool { return s.Harness == h }, err
}

func stateTest(name string) (test, error) {
	state := catalog.State(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains(catalog.States(), state) {
		return nil, fmt.Errorf("%q is not a state; use running, resumable or unknown", name)
	}
	return func(s *catalog.Session) bool { return s.State == state }, nil
}

func branchTest(branch string) (test, error) {
	branch = strings.ToLower(branch)
	return func(s *catalog.Session) bool { return strings.Contains(strings.ToLower(s.Summary().Branch), branch) }, nil
}

// spellings returns the absolute forms of a typed path: as given, and without links.
func (c *Core) spellings(path string) []string {
	if !session.IsAbs(path) || strings.HasPrefix(path, "/") {
		path = c.Env.Abs(path)
	}
	return slices.Compact([]string{path, catalog.Resolved(path)})
}

// isBareName reports whether a path could also be meant as the end of one anywhere.
func isBareName(path string) bool {
	return !session.IsAbs(path) && !strings.HasPrefix(path, "~") && path != "." && path != ".." &&
		!strings.HasPrefix(path, "./") && !strings.HasPrefix(path, "../")
}

// dirTest takes a name that is no folder here as part of a path, so that dir:billing works from anywhere.
func (c *Core) dirTest(dir string) (test, error) {
	if isBareName(dir) && !isDir(c.Env.Abs(dir)) {
		part := strings.ToLower(strings.TrimRight(dir, "/"))
		return func(s *catalog.Session) bool { return strings.Contains(strings.ToLower(s.CWD), part) }, nil
	}
	spellings, answers := c.spellings(dir), map[string]bool{"": false}
	return func(s *catalog.Session) bool {
		within, known := answers[s.CWD]
		if !known {
			within = slices.ContainsFunc(spellings, func(dir string) bool {
				return session.Within(s.CWD, dir) || strings.HasPrefix(s.CWD, "/") && session.Within(catalog.Resolved(s.CWD), dir)
			})
			answers[s.CWD] = within
		}
		return within
	}, nil
}

// fileTest also takes a relative path as the end of one, which finds the same file in other worktrees.
func (c *Core) fileTest(file string) (test, error) {
	spellings, bare, ending := c.spellings(file), isBareName(file), session.Comparable(file)
	return func(s *catalog.Session) bool {
		for edited := range s.Edits() {
			if folder, ends := strings.CutSuffix(session.Comparable(edited), ending); bare && ends && (folder == "" || folder[len(folder)-1] == '/') ||
				slices.ContainsFunc(spellings, func(path string) bool { return session.Within(edited, path) }) {
				return true
			}
		}
		return false
	}, nil
}

func (c *Core) timeTest(since bool) func(string) (test, error) {
	return func(text string) (test, error) {
		moment, err := ParseMoment(text, c.Now)
		return func(s *catalog.Session) bool { return s.LastActive.Before(moment) != since }, err
	}
}

// ParseMoment reads an age as listings print it, such as 90m, 7d or 5mo, or today, yesterday, a local date or an RFC 3339 time.
func ParseMoment(text string, now time.Time) (time.Time, error) {
	const day = 24 * time.Hour
	lower := strings.ToLower(text)
	if back := slices.Index([]string{"today", "yesterday"}, lower); back >= 0 {
		year, month, date := now.Local().Date()
		return time.Date(year, month, date-back, 0, 0, 0, 0, time.Local), nil
	}
	for suffix, unit := range map[string]time.Duration{"d": day, "w": 7 * day, "mo": 30 * day, "y": 365 * day} {
		if number, ok := strings.CutSuffix(lower, suffix); ok {
			if count, err := strconv.ParseFloat(number, 64); err == nil && count >= 0 {
				return now.Add(-time.Duration(min(count*float64(unit), float64(200*365*day)))), nil
			}
		}
	}
	if age, err := time.ParseDuration(lower); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if moment, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time; use an age such as 90m, 24h, 7d or 3mo, today, yesterday, or a date such as 2027-01-31", text)
}

// Listing is the newest sessions that a filter chose.
type Listing struct {
	Sessions []*catalog.Session
	Total    int // before the limit
	Hidden   int // by the filter's Sides alone
}

// List returns up to limit sessions, newest activity first. A limit of zero is all.
func (c *Core) List(ctx context.Context, filter Filter, limit int) (Listing, error) {
	keep, err := c.Matcher(filter)
	if err != nil {
		return Listing{}, err
	}
	var listing Listing
	if limit > 0 && !filter.needsWholeSessions() {
		listing.Sessions, listing.Total, err = c.Catalog.Newest(ctx, limit, keep)
	} else if err = c.Catalog.ReadAll(ctx); err == nil {
		listing.Sessions = c.Catalog.Select(keep)
		listing.Total = len(listing.Sessions)
	}
	if others, hides := filter.others(); hides {
		hidden, _ := c.Matcher(others) // its values have passed
		for _, s := range c.Catalog.Sessions() {
			if hidden(s) {
				listing.Hidden++
			}
		}
	}
	if limit > 0 {
		listing.Sessions = listing.Sessions[:min(limit, len(listing.Sessions))]
	}
	return listing, err
}

// Elsewhere spells a filter for a machine that has another home folder and another time zone.
func (f Filter) Elsewhere(env osenv.Env) Filter {
	for _, paths := range []*[]string{&f.Dirs, &f.Files} {
		var spelled []string
		for _, path := range *paths {
			if spelled = append(spelled, path); !isBareName(path) {
				spelled = append(spelled, env.Abs(path), env.Tilde(env.Abs(path)))
			}
		}
		*paths = spelled
	}
	for _, text := range []*string{&f.Since, &f.Before} {
		if moment, err := ParseMoment(*text, time.Now()); err == nil {
			*text = moment.Format(time.RFC3339)
		}
	}
	return f
}
