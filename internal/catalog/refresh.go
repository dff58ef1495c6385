package catalog

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"skein/internal/parallel"
)

// ReadAll brings every transcript up to date. What a cancelled call has read is kept.
func (c *Catalog) ReadAll(ctx context.Context) error { return c.readWhole(ctx, c.Transcripts) }

// Identify reads just enough to know which sessions exist and what their ids are.
func (c *Catalog) Identify(ctx context.Context) error {
	// A few changed transcripts are the usual case, and they are the ones that will be shown.
	return c.identify(ctx, 16)
}

// Glance is Identify for a reader that cannot wait: it reads no more than heads.
func (c *Catalog) Glance(ctx context.Context) error { return c.identify(ctx, 0) }

func (c *Catalog) identify(ctx context.Context, few int) error {
	var unknown []*Transcript
	for _, t := range c.Transcripts {
		if t.depth == unread && t.Err == nil && t.Source.Owner == "" {
			unknown = append(unknown, t)
		}
	}
	if len(unknown) <= few {
		return c.readWhole(ctx, unknown)
	}
	return c.each(ctx, unknown, func(t *Transcript) { c.peek(ctx, t) })
}

// Newest returns the n newest sessions that keep accepts, up to date, and how many it accepts in all.
// The rest may have been read only as far as Identify reads, so keep must look at nothing else.
func (c *Catalog) Newest(ctx context.Context, n int, keep func(*Session) bool) (_ []*Session, total int, err error) {
	if err := c.Identify(ctx); err != nil {
		return nil, 0, err
	}
	// An unread session is placed by the latest time that it could have, so once
	// the first n are all read, no other can belong among them.
	for batch := min(n, len(c.Transcripts)); ; batch *= 2 {
		sessions, total := c.selectFirst(batch+4, keep)
		if first := sessions[:min(n, len(sessions))]; len(c.needs(first)) == 0 {
			return first, total, nil
		}
		if err := c.Complete(ctx, sessions...); err != nil {
			return nil, 0, err
		}
	}
}

// Complete brings some sessions up to date. Look them up again afterwards.
func (c *Catalog) Complete(ctx context.Context, sessions ...*Session) error {
	return c.readWhole(ctx, c.needs(sessions))
}

// needs lists the unread transcripts that bear on these sessions.
func (c *Catalog) needs(sessions []*Session) (needed []*Transcript) {
	if !slices.ContainsFunc(c.Transcripts, (*Transcript).pending) {
		return nil
	}
	origins, everything := map[uint64]bool{}, false
	wanted := make(map[*Session]bool, len(sessions))
	for _, s := range sessions {
		wanted[s], origins[s.origin] = true, s.origin != 0
		everything = everything || s.CWD == "" && s.is(hashedFolder) // any session may name its folder
	}
	for _, t := range c.Transcripts {
		if t.pending() && (everything || wanted[t.Session] || origins[t.origin]) {
			needed = append(needed, t)
		}
	}
	return needed
}

func (c *Catalog) readWhole(ctx context.Context, transcripts []*Transcript) error {
	var pending []*Transcript
	for _, t := range transcripts {
		if t.pending() {
			pending = append(pending, t)
		}
	}
	// The largest go first, so that no core is left alone with one at the end.
	slices.SortFunc(pending, func(a, b *Transcript) int { return cmp.Compare(b.Source.Size, a.Source.Size) })
	return c.each(ctx, pending, func(t *Transcript) { _, _ = c.Fold(ctx, t) }) // a failure stays on its transcript
}

func (c *Catalog) each(ctx context.Context, transcripts []*Transcript, read func(*Transcript)) error {
	var done atomic.Int64
	parallel.Each(transcripts, func(_ int, t *Transcript) {
		if ctx.Err() != nil {
			return
		}
		read(t)
		c.stale.Store(true)
		if c.options.Progress != nil {
			c.options.Progress(int(done.Add(1)), len(transcripts))
		}
	})
	return ctx.Err()
}
