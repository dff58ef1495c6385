package fleet

import (
	"context"
	"time"

	"skein/internal/catalog"
	"skein/internal/config"
	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/store"
)

// attendant looks after one member.
type attendant struct {
	*supervisor
	id int64

	// For its mail.
	restingSince time.Time     // zero unless it was at rest at every look since then
	retry        time.Duration // between looks
	waitingFor   string        // the message that retry counts for

	// For a delegate's guardrails.
	glanced, withPerson time.Time

	// For an orchestrator.
	asking   bool // as its border shows
	listened time.Time
	heard    harness.Source // its transcript, as last read
	heardID  string
	cursor   session.Cursor
}

func (a *attendant) attend(ctx context.Context) (time.Duration, error) {
	var l *ledger
	var m *store.Member
	var mail []store.Message
	var task *store.Task
	err := a.read(a.group, func(read *ledger) error {
		if l, m = read, read.member(a.id); m != nil {
			mail, task = l.mailFor(m), l.taskOf(m)
		}
		return l.failure
	})
	if err != nil || m == nil || m.State != store.Live {
		return untilWoken, err
	}
	rest, err := a.deliver(ctx, l, m, mail)
	if err != nil {
		return 0, err
	}
	next := untilWoken
	if guarded(m) {
		next, err = a.guard(ctx, l, m, task)
	} else if m.Standing == store.Orchestrates {
		next, err = a.overhear(ctx, l, m)
	}
	return min(rest, next), err
}

// amend changes the member, if it is still in the launch that was looked at.
func (a *attendant) amend(seen *store.Member, edit func(l *ledger, m *store.Member)) error {
	return a.change(a.group, func(l *ledger) error {
		if m := l.member(a.id); m != nil && m.State == store.Live && m.Launch == seen.Launch {
			edit(l, m)
		}
		return nil
	})
}

// sessions looks at the stores of a member's CLI alone.
func (f Fleet) sessions(ctx context.Context, m *store.Member) (*catalog.Catalog, error) {
	settings, _ := config.Load(f.options.Env) // a mistake made since the group began must not stop its mail
	options := catalog.Options{Harnesses: []harness.Harness{harnessOf(m)}, Env: f.options.Env, ExtraRoots: settings.Roots}
	if !f.options.NoCache {
		options.CacheDir = f.options.Env.CacheDir()
	}
	found := catalog.Open(options)
	return found, found.Identify(ctx)
}

// transcript returns the member's, or nil.
func (a *attendant) transcript(ctx context.Context, m *store.Member) (*catalog.Catalog, *catalog.Session) {
	found, err := a.sessions(ctx, m)
	if err != nil || m.Session.ID == "" {
		return found, nil
	}
	return found, found.Find(harnessOf(m), m.Session.ID)
}

// overhear follows the orchestrator's transcript for the two things that matter to its group: a
// compaction, after which it needs its roster, and a prompt of the person's, which answers its question.
func (a *attendant) overhear(ctx context.Context, l *ledger, m *store.Member) (time.Duration, error) {
	const every = 5 * time.Second
	if asking := m.Question != ""; asking != a.asking {
		a.asking = asking
		l.badge(ctx, a.serverOf(l.launches[m.Launch]), l.launches[m.Launch].Place.Pane, m)
	}
	if wait := every - time.Since(a.listened); wait > 0 {
		return wait, nil
	}
	a.listened = time.Now()
	_, s := a.transcript(ctx, m)
	if s == nil || s.Source.Key == a.heard.Key && s.Source.Stamp == a.heard.Stamp {
		return every, nil
	}
	forgot, answered := a.heard.Key != 0 && s.Source.Key != a.heard.Key && s.ID != a.heardID, false
	if s.Source.Key != a.heard.Key || s.Source.Size < a.heard.Size {
		a.cursor = session.Cursor{}
	}
	progress, err := s.Read(harness.Request{From: a.cursor}, func(r *session.Record) bool {
		forgot = forgot || r.Kinds().Has(session.Compaction) && r.Time.After(m.Told)
		answered = answered || r.Kinds().Has(session.Prompt) && r.Time.After(m.Asked)
		return true
	})
	if a.cursor = (session.Cursor{}); err != nil {
		return every, err
	} else if progress.Seal != 0 {
		a.cursor = progress.Next
	}
	if a.heard, a.heardID = *s.Source, s.ID; !forgot && (!answered || m.Question == "") {
		return every, nil
	}
	return every, a.amend(m, func(l *ledger, now *store.Member) {
		if forgot {
			l.tellRoster("Your conversation was compacted or cleared.")
		}
		if answered && now.Asked.Equal(m.Asked) {
			now.Question = ""
		}
	})
}
