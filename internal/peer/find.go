package peer

import (
	"context"
	"fmt"
	"strings"
	"time"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/search"
	"skein/internal/session"
)

// Search is ListOrSearch on the host. Its sessions have Host set and no transcript: they can be
// laid out and described by a View, but only the host's Print and Open can read or continue them.
func (h Host) Search(ctx context.Context, options core.SearchOptions) (result core.SearchResult, err error) {
	if result.Query, err = search.Parse(options.Query, options.Regex); err != nil && strings.TrimSpace(options.Query) != "" {
		return result, err
	}
	answer, err := h.ask(ctx, Question{Query: options.Query, Regex: options.Regex, Filter: options.Filter, Limit: options.Limit})
	result.Total, result.AtLeast, result.Corrections, result.Warnings = answer.Total, answer.AtLeast, answer.Corrections, answer.Warnings
	for _, described := range answer.Hits {
		hit, unknown := h.hitOf(described)
		if unknown != nil {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s has a session that this skein cannot show: %v", h.Name, unknown))
			continue
		}
		result.Hits = append(result.Hits, hit)
	}
	return result, err
}

func (h Host) hitOf(d core.HitJSON) (hit search.Hit, err error) {
	const mostNotes = 1 << 10
	cli, err := all.Find(d.Harness)
	if err != nil {
		return hit, err
	}
	view := core.View{NoRedact: h.options.View.NoRedact} // the catalogue's text is taken to be masked already
	t := catalog.StandIn(cli, &harness.Source{}, session.Summary{
		FirstPrompt: view.Text(orZero(d.FirstPrompt)), Branch: orZero(d.Branch), Model: orZero(d.Model), Prompts: d.Prompts,
		Started: parseTimestamp(d.StartedAt), LastHuman: parseTimestamp(d.LastHumanAt),
	})
	hit.Session = &catalog.Session{
		Transcript: t, ID: d.ID, ShortID: view.Line(d.ShortID), Title: view.Text(d.Title), CWD: orZero(d.CWD),
		ParentID: orZero(d.ParentID), LastActive: parseTimestamp(d.LastActiveAt), Archived: d.Archived, State: catalog.State(view.Line(string(d.State))),
		Amendment: &catalog.Amendment{
			Host: h.Name, Name: orZero(d.Name),
			Notes: make([]catalog.Note, min(max(orZero(d.NoteCount), 0), mostNotes)), NotesUnknown: d.NoteCount == nil,
		},
	}
	for _, m := range d.Matches {
		hit.Matches = append(hit.Matches, search.Match{
			Entry: orZero(m.Entry), Kind: view.Line(m.Kind), Text: orZero(m.Text), Time: parseTimestamp(m.At),
			Abandoned: m.Abandoned, Inherited: m.Inherited, Subagent: m.Subagent,
		})
	}
	return hit, nil
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

func parseTimestamp(text *string) time.Time {
	at, _ := time.Parse(time.RFC3339, orZero(text)) // unknown is the zero time
	return at
}

// HostResult is what one host found, or why it did not.
type HostResult struct {
	Host Host
	core.SearchResult
	Err error
}

// SearchHosts asks every host at once. Each result comes as it is ready, one for each host.
func SearchHosts(ctx context.Context, hosts []Host, options core.SearchOptions) <-chan HostResult {
	results := make(chan HostResult, len(hosts))
	for _, h := range hosts {
		go func() {
			result, err := h.Search(ctx, options)
			results <- HostResult{h, result, err}
		}()
	}
	return results
}

// Abroad is a session on another machine.
type Abroad struct {
	Host Host
	Ref  string // as that machine spells it
}

// Locate returns nil if a REF is to be looked up here, in what open gives. A host that was named
// is asked first, since a session may have been copied; those in config are asked last.
func Locate(ctx context.Context, options core.Options, ref string, open func() (*core.Core, error)) (_ *Abroad, warnings []string, err error) {
	hosts, err := Hosts(options)
	if err != nil {
		return nil, nil, err
	}
	if len(options.HostChoice.Names) == 0 {
		if c, err := open(); err != nil || c.Has(ctx, ref) {
			return nil, nil, err
		}
	}
	return resolveAbroad(ctx, hosts, ref)
}

// resolveAbroad finds the one host that has a REF, and returns nil if none does. A host that cannot be asked is a warning.
func resolveAbroad(ctx context.Context, hosts []Host, ref string) (_ *Abroad, warnings []string, err error) {
	type reply struct {
		Answer
		err error
	}
	replies := make([]chan reply, len(hosts))
	for i, h := range hosts {
		replies[i] = make(chan reply, 1)
		go func() {
			answer, err := h.ask(ctx, Question{Ref: ref})
			replies[i] <- reply{answer, err}
		}()
	}
	var found *Abroad
	for i, h := range hosts {
		r := <-replies[i]
		switch warnings = append(warnings, r.Warnings...); {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case r.Ambiguous != "":
			return nil, warnings, fmt.Errorf("%s: %s", h.Name, r.Ambiguous)
		case r.err != nil:
			warnings = append(warnings, r.err.Error())
		case r.Ref != "" && found != nil:
			return nil, warnings, fmt.Errorf("%q matches sessions on both %s and %s; name one with --host", ref, found.Host.Name, h.Name)
		case r.Ref != "":
			found = &Abroad{h, r.Ref}
		}
	}
	return found, warnings, nil
}
