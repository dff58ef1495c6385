package carry

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"skein/internal/session"
)

// Compactor replaces the older part of a history with a summary.
type Compactor struct {
	// Ask has a model answer a prompt. If it is nil or fails, a digest stands in.
	Ask    func(ctx context.Context, prompt string) (string, error)
	Window int64 // of that model
	Keep   int   // the number of latest exchanges that stay word for word
	// Budget, if set, is the most tokens that the result may have. To meet it,
	// fewer exchanges are kept, and then only the prompt and last steps of one.
	Budget int64
}

// Compaction is what a Compactor did.
type Compaction struct {
	Changed    bool  // a summary was written
	Summarised int   // exchanges that went into the summary, wholly or in part
	ByModel    bool  // else it is a digest
	Failure    error // why the model was not used, if it was asked
}

const longestSummary = 3000 // tokens

// Compact changes h. It does nothing if no exchange is old enough.
func (c Compactor) Compact(ctx context.Context, h *History) (Compaction, error) {
	limit := int64(longestSummary)
	split := max(len(h.Exchanges)-c.Keep, 0)
	older, kept := &History{Summary: h.Summary, Exchanges: h.Exchanges[:split:split], earlier: h.earlier}, slices.Clone(h.Exchanges[split:])
	if c.Budget > 0 {
		limit = min(limit, c.Budget/3)
		var err error
		if kept, err = spill(older, kept, c.Budget-limit-Estimate(h.Context)); err != nil {
			return Compaction{}, fmt.Errorf("a budget of %d tokens is too small: %w; raise it with --budget", c.Budget, err)
		}
	}
	done := Compaction{Summarised: h.earlier.exchanges + len(older.Exchanges)}
	if h.earlier.partly && len(older.Exchanges) == 0 {
		done.Summarised++
	}
	if done.Summarised == 0 && (c.Budget == 0 || Estimate(h.Summary) <= limit) {
		return done, nil
	}
	var summary string
	if done.Changed = true; c.Ask != nil {
		if summary, done.Failure = c.summarise(ctx, older, limit); ctx.Err() != nil {
			return done, ctx.Err()
		}
		done.ByModel = done.Failure == nil
	}
	if !done.ByModel {
		older.eachHeld(older.earlier.digest.add)
		summary = older.earlier.digest.text(h.Summary, int(limit)*bytesPerToken)
	}
	if h.Summary, h.Exchanges, h.earlier = summary, kept, (earlier{}); c.Budget > 0 && h.Tokens() > c.Budget {
		h.Summary = Ends(summary, int(c.Budget-h.Tokens()+Estimate(summary))*bytesPerToken)
	}
	return done, nil
}

// spill moves the start of kept to the end of older until the rest fits in room tokens.
func spill(older *History, kept []Exchange, room int64) ([]Exchange, error) {
	for size := (&History{Exchanges: kept}).Tokens(); len(kept) > 1 && size > room; kept = kept[1:] {
		older.Exchanges, size = append(older.Exchanges, kept[0]), size-kept[0].tokens()
	}
	if len(kept) != 1 || kept[0].tokens() <= room {
		return kept, nil
	}
	last := kept[0]
	if room -= last[:1].tokens(); room < 0 {
		return nil, errors.New("the latest prompt does not fit beside a summary")
	}
	from := len(last)
	for ; last[from-1:from].tokens() <= room; from-- {
		room -= last[from-1 : from].tokens()
	}
	older.Exchanges = append(older.Exchanges, last[:from])
	return []Exchange{slices.Concat(last[:1], last[from:])}, nil
}

// eachHeld passes on the messages that follow the earlier ones.
func (h *History) eachHeld(visit func(session.Said)) {
	for i, exchange := range h.Exchanges {
		if i == 0 {
			exchange = h.earlier.unseen(exchange)
		}
		for _, said := range exchange {
			visit(said)
		}
	}
}
