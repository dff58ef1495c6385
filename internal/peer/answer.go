package peer

import (
	"context"
	"errors"
	"strings"

	"skein/internal/core"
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
	Query  string      `json:"query,omitempty"`
	Regex  bool        `json:"regex,omitempty"`
	Ref    string      `json:"ref,omitempty"`
	Filter core.Filter `json:"filter"`
	Limit  int         `json:"limit"`
	Dir    string      `json:"dir"` // the asker's working folder, with ~ for its home
}

// Answer is the reply. It holds titles and snippets, never a transcript.
type Answer struct {
	Protocol    int                 `json:"skein"`
	Hits        []core.HitJSON      `json:"hits"`
	Total       int                 `json:"total"`
	AtLeast     bool                `json:"at_least"`
	Corrections []search.Correction `json:"corrections"`
	Warnings    []string            `json:"warnings"`
	Ref         string              `json:"ref"`       // the REF that was asked for, spelled beyond doubt
	Ambiguous   string              `json:"ambiguous"` // why the REF names no one session, if it names several
}

// Reply answers another machine's question.
func Reply(ctx context.Context, c *core.Core, q Question) (Answer, error) {
	answer := Answer{Protocol: protocol}
	if q.Ref != "" {
		ref, err := c.Resolve(ctx, q.Ref)
		if err == nil {
			answer.Ref = strings.TrimSuffix(ref.Session.Ref()+":"+ref.Entry, ":")
		} else if errors.Is(err, core.ErrNoSession) {
			answer.Warnings, err = c.Warnings(), nil
		} else if several, ok := errors.AsType[*core.AmbiguousError](err); ok {
			answer.Ambiguous, err = several.Error()+", such as "+several.Candidates[0].Ref()+" and "+several.Candidates[1].Ref(), nil
		}
		return answer, err
	}
	result, err := c.ListOrSearch(ctx, core.SearchOptions{Query: q.Query, Regex: q.Regex, Filter: q.Filter, Limit: q.Limit})
	answer.Total, answer.AtLeast, answer.Warnings = result.Total, result.AtLeast, append(c.Warnings(), result.Warnings...)
	answer.Corrections = result.Corrections
	for _, hit := range result.Hits {
		answer.Hits = append(answer.Hits, c.View.HitJSON(hit))
	}
	return answer, err
}
