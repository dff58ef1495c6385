package core

import (
	"context"
	"errors"
	"strings"

	"skein/internal/search"
)

const (
	// AnswerCommand is the argument, after remote.Command, that is followed by a Question in JSON.
	AnswerCommand = "answer"
	// protocol is raised when a Question or an Answer changes its meaning. Fields may be added freely.
	protocol      = 1
	answerOpening = `{"skein":`
)

// Question is what one machine's skein asks of another's: a search, a listing if the query is empty, or a REF.
type Question struct {
	Query  string `json:"query,omitempty"`
	Regex  bool   `json:"regex,omitempty"`
	Ref    string `json:"ref,omitempty"`
	Filter Filter `json:"filter"`
	Limit  int    `json:"limit"`
	Dir    string `json:"dir"` // the asker's working folder, with ~ for its home
}

// Answer is the reply. It holds titles and snippets, never a transcript.
type Answer struct {
	Protocol    int                 `json:"skein"`
	Hits        []HitJSON           `json:"hits"`
	Total       int                 `json:"total"`
	AtLeast     bool                `json:"at_least"`
	Corrections []search.Correction `json:"corrections"`
	Warnings    []string            `json:"warnings"`
	Ref         string              `json:"ref"`       // the REF that was asked for, spelled beyond doubt
	Ambiguous   string              `json:"ambiguous"` // why the REF names no one session, if it names several
}

// Answer answers another machine's question.
func (c *Core) Answer(ctx context.Context, q Question) (Answer, error) {
	answer := Answer{Protocol: protocol}
	if q.Ref != "" {
		ref, err := c.Resolve(ctx, q.Ref)
		if err == nil {
			answer.Ref = strings.TrimSuffix(ref.Session.Ref()+":"+ref.Entry, ":")
		} else if errors.Is(err, ErrNoSession) {
			answer.Warnings, err = c.Warnings(), nil
		} else if several, ok := errors.AsType[*AmbiguousError](err); ok {
			answer.Ambiguous, err = several.Error()+", such as "+several.Candidates[0].Ref()+" and "+several.Candidates[1].Ref(), nil
		}
		return answer, err
	}
	result, err := c.ListOrSearch(ctx, SearchOptions{Query: q.Query, Regex: q.Regex, Filter: q.Filter, Limit: q.Limit})
	answer.Total, answer.AtLeast, answer.Warnings = result.Total, result.AtLeast, append(c.Warnings(), result.Warnings...)
	answer.Corrections = result.Corrections
	for _, hit := range result.Hits {
		answer.Hits = append(answer.Hits, c.View.HitJSON(hit))
	}
	return answer, err
}

// ListOrSearch is Search or, for an empty query, List with its sessions as hits.
func (c *Core) ListOrSearch(ctx context.Context, options SearchOptions) (result SearchResult, err error) {
	if strings.TrimSpace(options.Query) != "" {
		return c.Search(ctx, options)
	}
	listing, err := c.List(ctx, options.Filter, options.Limit)
	result.Total = listing.Total
	for _, s := range listing.Sessions {
		result.Hits = append(result.Hits, search.Hit{Session: s})
	}
	return result, err
}

// Has reports whether a REF names anything on this machine, even if it names too much.
func (c *Core) Has(ctx context.Context, ref string) bool {
	_, err := c.Resolve(ctx, ref)
	_, absent := errors.AsType[*AbsentError](err)
	return absent || !errors.Is(err, ErrNoSession)
}
