package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/wire"
)

// depth is how much of a transcript its summary covers.
type depth uint8

const (
	unread depth = iota
	peeked       // up to the first thing said: enough for its id, and to know that it is a session
	whole
)

// Transcript is a source and what reading it has told.
type Transcript struct {
	Harness harness.Harness
	Source  *harness.Source
	Err     error // why it could not be read
	// Session is the session that it belongs to, if any, once sessions are put together.
	Session *Session

	cache *cache
	row
}

// Skips are the records of a transcript that could not be read.
type Skips struct {
	Count int
	First []harness.Skip
}

const keptSkips = 1000

func (s *Skips) add(skips []harness.Skip) {
	s.Count += len(skips)
	s.First = append(s.First, skips[:min(len(skips), keptSkips-len(s.First))]...)
}

func (s *Skips) code(w *wire.Codec) {
	wire.Int(w, &s.Count)
	wire.Slice(w, &s.First, (*harness.Skip).Code)
}

// Stamp differs whenever the transcript may. Unlike its source's, it covers the history that a fork only refers to.
func (t *Transcript) Stamp() uint64 { return t.Source.Stamp ^ t.basis }

// rebased reports whether that history has come, gone or been replaced since the row was made.
func (t *Transcript) rebased(h harness.Harness, source *harness.Source) bool {
	if t.bases == "" {
		return false
	}
	borrower, ok := h.(harness.Borrower)
	return ok && borrower.Basis(source, t.bases) != t.basis
}

// IsRead reports whether the summary covers all of it.
func (t *Transcript) IsRead() bool { return t.depth == whole }

func (t *Transcript) pending() bool { return t.depth != whole && t.Err == nil }

// Unreadable returns why the transcript could not be read, unless it was simply deleted meanwhile.
func (t *Transcript) Unreadable() error {
	if errors.Is(t.Err, fs.ErrNotExist) {
		return nil
	}
	return t.Err
}

// Read streams part of the transcript.
func (t *Transcript) Read(request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	return t.Harness.Read(t.Source, request, yield)
}

// Fold brings a transcript's summary up to date and returns its fold, going on
// from a checkpoint where there is one.
func (c *Catalog) Fold(ctx context.Context, t *Transcript) (*session.Fold, error) {
	p := c.cache.checkpoint(t)
	if p.Stamp == t.Stamp() && t.IsRead() {
		return &p.fold, nil
	}
	_, err := c.advance(ctx, t, p, harness.Outline, nil)
	if errors.Is(err, harness.ErrRewritten) {
		p = newCheckpoint()
		_, err = c.advance(ctx, t, p, harness.Outline, nil)
	}
	return &p.fold, err
}

// Stream passes all of a transcript's text to yield. If its summary is out of
// date, the same pass renews it.
func (c *Catalog) Stream(ctx context.Context, t *Transcript, yield func(*session.Record)) (harness.Progress, error) {
	if t.IsRead() {
		return t.ReadWhile(ctx, harness.Request{Detail: harness.Text}, func(r *session.Record) bool { yield(r); return true })
	}
	p := spareCheckpoints.Get().(*checkpoint)
	defer spareCheckpoints.Put(p)
	p.reset()
	return c.advance(ctx, t, p, harness.Text, yield)
}

func (c *Catalog) advance(ctx context.Context, t *Transcript, p *checkpoint, detail harness.Detail, tap func(*session.Record)) (harness.Progress, error) {
	progress, err := t.ReadWhile(ctx, harness.Request{Detail: detail, From: p.Next, Seal: p.Seal}, func(r *session.Record) bool {
		if p.fold.Add(r); tap != nil {
			tap(r)
		}
		return true
	})
	if err != nil {
		if !errors.Is(err, harness.ErrRewritten) && ctx.Err() == nil && !t.IsRead() {
			t.Err = err
		}
		return progress, err
	}
	p.Mark = MarkOf(t.Source, progress)
	p.skips.add(progress.Skips)
	c.cache.keep(t, p)
	if !t.IsRead() {
		c.conclude(t, p, progress, whole)
	}
	return progress, nil
}

// peek reads no further than the first thing said.
func (c *Catalog) peek(ctx context.Context, t *Transcript) {
	p := spareCheckpoints.Get().(*checkpoint)
	defer spareCheckpoints.Put(p)
	p.reset()
	progress, err := t.ReadWhile(ctx, harness.Request{}, func(r *session.Record) bool {
		p.fold.Add(r)
		return !p.fold.Spoken()
	})
	switch {
	case ctx.Err() != nil:
	case err != nil:
		t.Err = err
	case p.fold.Spoken():
		c.conclude(t, p, progress, peeked)
	default:
		p.skips.add(progress.Skips)
		c.conclude(t, p, progress, whole)
	}
}

func (c *Catalog) conclude(t *Transcript, p *checkpoint, progress harness.Progress, reached depth) {
	summary, detail := p.fold.Result()
	if progress.Foreign && summary.Unknown == "" && !summary.Spoken {
		summary.Unknown = "records that are not " + t.Harness.Info().Title + "'s"
	}
	if reached == peeked {
		summary.FirstPrompt = "" // not needed before the rest, and it would double the cache
	}
	t.describe(t.Source.ID, summary, detail, p.skips)
	t.depth, t.bases, t.basis, t.recent = reached, progress.Bases, progress.Basis, true
	c.cache.dirty.Store(true)
	c.stale.Store(true)
}

// ReadWhile is Read, stopping when ctx ends.
func (t *Transcript) ReadWhile(ctx context.Context, request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	cancelled := ctx.Done()
	progress, err := t.Read(request, func(r *session.Record) bool {
		select {
		case <-cancelled:
			return false
		default:
			return yield(r)
		}
	})
	if ctx.Err() != nil {
		return progress, ctx.Err()
	}
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		err = fmt.Errorf("read %s: %w", t.Source.Path, err)
	}
	return progress, err
}

// Unmasked reads the summary again with secrets left in. It is never cached.
func (t *Transcript) Unmasked() (session.Summary, error) {
	fold, _, err := t.foldAfresh(func(text string) string { return text })
	summary, _ := fold.Result()
	return summary, err
}

func (t *Transcript) foldAfresh(mask func(string) string) (*session.Fold, harness.Progress, error) {
	fold := &session.Fold{Mask: mask}
	progress, err := t.Read(harness.Request{}, func(r *session.Record) bool { fold.Add(r); return true })
	return fold, progress, err
}
