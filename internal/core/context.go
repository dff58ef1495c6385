package core

import (
	"cmp"
	"context"
	"strings"

	"skein/internal/carry"
	"skein/internal/harness"
	"skein/internal/safetext"
	"skein/internal/session"
)

// ContextUse is how full a session's context is, and of what.
type ContextUse struct {
	Harness string        `json:"harness"`
	ID      string        `json:"id"`
	Model   *string       `json:"model"`
	Used    carry.Amount  `json:"used"` // by the next request
	Window  carry.Amount  `json:"window"`
	History carry.Amount  `json:"history"` // as a carry would write it
	Budget  int64         `json:"budget"`
	Parts   []carry.Part  `json:"parts"`
	Largest []ContextItem `json:"largest"`
}

// ContextItem is one large block of a context.
type ContextItem struct {
	Entry string       `json:"entry"`
	Kind  session.Kind `json:"kind"`
	Tool  *string      `json:"tool"`
	carry.Amount
	Text *string `json:"text"` // its start
}

// Context measures a conversation, up to the REF's entry if it names one. A budget of zero is the default one.
func (c *Core) Context(ctx context.Context, ref Ref, budget int64) (ContextUse, error) {
	const largest, excerpt = 5, 160
	s := ref.Session
	t, point, err := c.pointOf(ctx, ref)
	if err != nil {
		return ContextUse{}, err
	}
	scale := carry.Scale{Largest: largest}
	history, err := point.History(ctx, carry.Reading{Scale: &scale})
	if err != nil {
		return ContextUse{}, err
	}
	measure, window := scale.Measure(), windowOf(s, s.Harness)
	if window.Estimated && !measure.Used.Estimated && measure.Used.Tokens > window.Tokens {
		window.Tokens = max(measure.Used.Tokens, 1_000_000) // the model took it, so it is one of those with a long window
	}
	use := ContextUse{
		Harness: s.Harness.Info().Name, ID: s.ID, Model: OrNull(safetext.Line(s.Summary().Model)),
		Used: measure.Used, Window: window, History: carry.Amount{Tokens: history.Tokens(), Estimated: true},
		Budget: cmp.Or(budget, carry.Budget(windowOf(s, s.Harness).Tokens)), Parts: append([]carry.Part{}, measure.Parts...), Largest: []ContextItem{},
	}
	for _, item := range measure.Largest {
		start := ""
		err := t.Visit([]int32{item.Node}, harness.Full, func(_ int, entry *session.Entry) {
			if item.Block < len(entry.Blocks) { // unless its CLI has changed it since
				start = strings.Clone(c.View.Start(entry.Blocks[item.Block].Text, excerpt))
			}
		})
		if err != nil {
			return ContextUse{}, err
		}
		use.Largest = append(use.Largest, ContextItem{
			Entry: safetext.Line(t.ShortID(item.Node)), Kind: item.Kind, Tool: OrNull(c.View.Label(item.Tool)), Amount: item.Amount,
			Text: OrNull(start),
		})
	}
	return use, nil
}
