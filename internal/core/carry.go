package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/carry"
	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/store"
	"skein/internal/term"
)

// askTimeout bounds one request for a summary. Some CLIs retry a provider that is down for ever.
const askTimeout = 5 * time.Minute

// Carry writes a conversation as the history of a new session, in options.To or its own harness.
// A history over the budget is compacted first, by the destination's CLI.
func (c *Core) Carry(ctx context.Context, ref Ref, options DeriveOptions) (Derived, error) {
	d, err := c.derive(ctx, ref, store.Carry, options)
	if err != nil {
		return Derived{}, err
	}
	budget := cmp.Or(options.Budget, carry.Budget(windowOf(d.parent, d.Harness).Tokens))
	history, err := d.point.History(ctx, carry.Reading{Mask: d.Harness != d.parent.Harness, Budget: budget})
	if err != nil {
		return Derived{}, err
	}
	if size := history.Tokens(); size > budget {
		d.note("The history, about %s tokens, is over the budget of %s.", term.Count(size), term.Count(budget))
		if _, err := d.compact(ctx, history, budget); err != nil {
			return Derived{}, err
		}
	}
	return d.finish(ctx, func() (harness.Made, error) { return d.write(ctx, history) })
}

// Compact continues a conversation in a new session that holds a summary and the latest exchanges.
func (c *Core) Compact(ctx context.Context, ref Ref, options DeriveOptions) (Derived, error) {
	options.To = nil
	d, err := c.derive(ctx, ref, store.Compact, options)
	if err != nil {
		return Derived{}, err
	}
	history, err := d.point.History(ctx, carry.Reading{Whole: max(options.Keep, 1)})
	if err != nil {
		return Derived{}, err
	}
	if changed, err := d.compact(ctx, history, 0); err != nil {
		return Derived{}, err
	} else if !changed && len(history.Exchanges) <= 1 {
		return Derived{}, fmt.Errorf("%s has nothing to summarise: its only exchange is kept word for word; shrink it with skein carry --budget", d.parent.ShortID)
	} else if !changed {
		return Derived{}, fmt.Errorf("%s has nothing to summarise before its last %s; lower --keep, or shrink it with skein carry --budget",
			d.parent.ShortID, term.Plural(len(history.Exchanges), "exchange"))
	}
	return d.finish(ctx, func() (harness.Made, error) { return d.write(ctx, history) })
}

// Compacted is the text that a compaction would start a session with.
type Compacted struct {
	Text     string   `json:"text"`
	Summary  *string  `json:"summary"` // "model" or "digest"; null if nothing was old enough
	Notes    []string `json:"notes"`
	Warnings []string `json:"-"`
}

// CompactText is Compact without a new session. Its text is ready to show.
func (c *Core) CompactText(ctx context.Context, ref Ref, options DeriveOptions) (Compacted, error) {
	if c.View.NoContent {
		return Compacted{}, errors.New("a summary is all content, which is hidden; leave out --no-content or unset SKEIN_NO_CONTENT")
	}
	s := ref.Session
	_, point, err := c.pointOf(ctx, ref)
	if err != nil {
		return Compacted{}, err
	}
	history, err := point.History(ctx, carry.Reading{Mask: !c.View.NoRedact, Whole: max(options.Keep, 1)})
	if err != nil {
		return Compacted{}, err
	}
	d := &derivation{core: c, parent: s, options: options, draft: harness.NewSession{Parent: s.Target()}}
	d.Harness, d.draft.Env = s.Harness, c.Env
	if d.draft.Dir, err = c.launchDir(s, options.Dir); err != nil && !options.NoModel {
		return Compacted{}, err
	}
	_, err = d.compact(ctx, history, 0)
	return Compacted{c.View.Text(history.Text(s.Ref())), OrNull(d.Summary), append([]string{}, d.Notes...), d.Warnings}, err
}

// windowOf returns the window of the model that a session would go on with in a harness.
func windowOf(s *catalog.Session, in harness.Harness) carry.Amount {
	model := ""
	if in == s.Harness {
		if recorded := s.Detail().Window; recorded > 0 {
			return carry.Amount{Tokens: recorded}
		}
		model = s.Summary().Model
	}
	if writer, ok := in.(harness.Writer); ok {
		return carry.Amount{Tokens: writer.Window(model), Estimated: true}
	}
	return carry.Amount{Tokens: 128_000, Estimated: true}
}

// compact has the new session's CLI summarise the older part of a history, and reports whether there was any.
func (d *derivation) compact(ctx context.Context, history *carry.History, budget int64) (bool, error) {
	title := d.Harness.Info().Title
	compactor := carry.Compactor{Window: windowOf(d.parent, d.Harness).Tokens, Keep: max(d.options.Keep, 1), Budget: budget}
	asker, canAsk := d.Harness.(harness.Asker)
	if canAsk && !d.options.NoModel {
		compactor.Ask = func(ctx context.Context, prompt string) (string, error) { return d.ask(ctx, asker, prompt) }
	}
	done, err := compactor.Compact(ctx, history)
	if err != nil || !done.Changed {
		return false, err
	}
	older := term.Plural(done.Summarised, "exchange")
	if done.Summarised == 0 {
		older = "the earlier summary"
	}
	switch d.Summary = "digest"; {
	case done.ByModel:
		d.Summary = "model"
		d.note("%s summarised %s.", title, older)
	case done.Failure != nil:
		reason := View{}.Line(done.Failure.Error())
		if d.core.View.NoContent { // a CLI's error can quote the prompt
			reason = "the reason is hidden with the content"
		}
		d.Warnings = append(d.Warnings, fmt.Sprintf("%s wrote no summary: %s", title, reason))
		fallthrough
	default:
		d.note("A digest, made without a model, stands for %s.", older)
	}
	return true, nil
}

func (d *derivation) ask(ctx context.Context, asker harness.Asker, prompt string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	if d.options.Asking != nil {
		d.options.Asking(d.Harness.Info().Title)
	}
	answer, err := asker.Ask(ctx, harness.NewSession{
		Options: harness.Options{Env: d.core.Env, Dir: d.draft.Dir, Model: d.draft.Parent.Model, Prompt: prompt}, Parent: d.draft.Parent,
	})
	if answer.Left != "" {
		if err := d.core.Hide(d.Harness, answer.Left); err != nil {
			d.Warnings = append(d.Warnings, fmt.Sprintf("the session that wrote the summary, %s, stays listed: %v", answer.Left, err))
		}
	}
	return answer.Text, err
}

func (d *derivation) write(ctx context.Context, history *carry.History) (harness.Made, error) {
	writer, ok := d.Harness.(harness.Writer)
	messages := history.Messages()
	switch {
	case !ok:
		return harness.Made{}, fmt.Errorf("%s cannot take in a conversation", d.Harness.Info().Title)
	case len(messages) == 0:
		return harness.Made{}, fmt.Errorf("%s has no text to carry", d.parent.ShortID)
	}
	d.noteLost(history.Lost)
	return writer.Write(ctx, d.draft, messages)
}

// noteLost says in one line what the new session lacks.
func (d *derivation) noteLost(lost carry.Lost) {
	var missing []string
	earlier := len(slices.DeleteFunc(slices.Clone(d.parent.Helpers), (*catalog.Transcript).IsHelper))
	for _, what := range []struct {
		count        int
		format, noun string
	}{
		{lost.Images, "%s", "image"},
		{lost.Reasoning, "%s of hidden reasoning", "block"},
		{len(d.parent.Helpers) - earlier, "the steps of %s", "subagent"},
		{earlier, "the turns in %s of the session", "earlier file"},
		{lost.Shortened, "the middle of %s", "long tool call"},
		{lost.Secrets, "the secrets in %s", "text"},
		{lost.Summed, "%s that the session's own summary stands for", "exchange"},
	} {
		if what.count > 0 {
			missing = append(missing, fmt.Sprintf(what.format, term.Plural(what.count, what.noun)))
		}
	}
	if d.Lost = &lost; len(missing) > 0 {
		d.note("Not carried: %s.", strings.Join(missing, ", "))
	}
}
