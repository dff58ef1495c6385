package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/search"
	"skein/internal/session"
	"skein/internal/term"
)

const (
	defaultLimit = 10
	titleCells   = 160
	snippetCells = 300
)

// Choice is the arguments that choose sessions and a page of them.
type Choice struct {
	Harness string `json:"harness,omitempty" jsonschema:"claude, codex, copilot, opencode, pi, gemini or opensre"`
	File    string `json:"file,omitempty" jsonschema:"only sessions that edited this path"`
	Branch  string `json:"branch,omitempty" jsonschema:"only sessions on a git branch that contains this"`
	Since   string `json:"since,omitempty" jsonschema:"an age such as 24h or 30d, or a date such as 2027-01-31"`
	Before  string `json:"before,omitempty" jsonschema:"an age or a date, like since"`
	Limit   int    `json:"limit,omitempty" jsonschema:"the most sessions to return; default 10"`
	Offset  int    `json:"offset,omitempty" jsonschema:"the number of sessions to skip, for the next page"`
	Budget
}

type searchArguments struct {
	Query string `json:"query" jsonschema:"words that must all occur, in any case, also inside longer words; \"exact phrase\"; -word leaves out; in:prompt, in:reply or in:tool looks only there"`
	Choice
}

func (c Choice) filter(l look) core.Filter {
	given := func(value string) []string {
		if value == "" {
			return nil
		}
		return []string{value}
	}
	return core.Filter{
		Harnesses: given(c.Harness), Files: given(c.File), Branches: given(c.Branch), Since: c.Since, Before: c.Before,
		Archived: true, Only: l.scope.Test(),
	}
}

// reach returns how many sessions it takes to fill the page.
func (c Choice) reach() (int, error) {
	const most = 1 << 20
	if c.Limit < 0 || c.Offset < 0 {
		return 0, errors.New("limit and offset cannot be negative")
	}
	return min(c.Offset, most) + min(cmp.Or(c.Limit, defaultLimit), most), nil
}

func listSessions(ctx context.Context, l look, in Choice) (string, error) {
	reach, err := in.reach()
	if err != nil {
		return "", err
	}
	found, err := l.ListOrSearch(ctx, core.SearchOptions{Filter: in.filter(l), Limit: reach})
	return l.pageOfHits(newPage(in.Budget, l.Warnings()), found, in.Offset), err
}

func searchSessions(ctx context.Context, l look, in searchArguments) (string, error) {
	reach, err := in.reach()
	if err != nil {
		return "", err
	} else if strings.TrimSpace(in.Query) == "" {
		return "", errors.New("the query is empty; list_sessions needs none")
	}
	// The asker's own transcript holds the query, so it would be the best match for anything.
	asker, err := l.Asker(ctx)
	if err != nil {
		return "", err
	}
	filter := in.filter(l)
	inScope := filter.Only
	filter.Only = func(s *catalog.Session) bool { return inScope(s) && (asker == nil || s.Transcript != asker.Transcript) }
	found, err := l.Search(ctx, core.SearchOptions{Query: in.Query, Filter: filter, Limit: reach, Paged: true})
	if err != nil {
		return "", err
	}
	p := newPage(in.Budget, append(l.Warnings(), found.Warnings...))
	if asker != nil && inScope(asker) {
		p.add("Not searched: " + l.View.Label(shortRef(asker)) + ", which is this conversation.\n")
	}
	for _, correction := range found.Corrections {
		p.add(fmt.Sprintf("Nothing matches %q; these match the near spelling %q.\n", correction.From, cmp.Or(l.View.Line(correction.To), "…")))
	}
	return l.pageOfHits(p, found, in.Offset), nil
}

func (l look) pageOfHits(p *page, found core.SearchResult, offset int) string {
	next := offset
	for ; next < len(found.Hits); next++ {
		hit := found.Hits[next]
		text := "\n" + l.describe(hit.Session)
		if next > offset && !p.fits(text+l.matches(hit, found.Query)) {
			break
		}
		for len(hit.Matches) > 1 && !p.fits(text+l.matches(hit, found.Query)) {
			hit.Matches = hit.Matches[:len(hit.Matches)-1]
		}
		p.add(text + l.matches(hit, found.Query))
	}
	total := term.Plural(found.Total, "session") + l.where()
	if found.AtLeast {
		total = "at least " + total
	}
	switch {
	case found.Total == 0:
		return p.end("No session matches%s.", l.where())
	case next == offset:
		return p.end("Offset %d is past the end of %s.", offset, total)
	case next < found.Total || found.AtLeast:
		return p.end("%d to %d of %s. For more, call again with offset %d.", offset+1, next, total, next)
	}
	return p.end("%d to %d of %s.", offset+1, next, total)
}

// describe introduces a session: its REF and facts, then its title.
func (l look) describe(s *catalog.Session) string {
	state := ""
	if s.State == catalog.Running {
		state = "running"
	}
	summary := s.Summary()
	facts := term.Dotted(s.LastActive.Local().Format("2006-01-02 15:04"), term.Plural(summary.Prompts, "prompt"), state, l.Env.Tilde(l.View.Folder(s.CWD)), summary.Branch)
	title := term.Dotted(l.View.Line(s.Name), l.View.Title(s))
	return "REF " + l.View.Label(shortRef(s)+" · "+term.Fit(facts, titleCells)) + "\n" + quote(term.Fit(title, titleCells))
}

func shortRef(s *catalog.Session) string { return s.Harness.Info().Program + ":" + s.ShortID }

func (l look) matches(hit search.Hit, query *search.Query) string {
	var text strings.Builder
	for _, m := range hit.Matches {
		ref := strings.TrimSuffix(shortRef(hit.Session)+":"+session.ShortEntry(m.Entry), ":")
		text.WriteString("REF " + l.View.Label(ref) + " · " + m.Label() + "\n")
		text.WriteString(quote(term.Fit(query.Focus(l.View.Line(m.Text), snippetCells), snippetCells)))
	}
	return text.String()
}
