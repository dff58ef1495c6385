package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/deliver"
	"skein/internal/store"
)

const (
	// maxAttempts is how often one launch is handed a message that never shows in its transcript.
	// The message then waits for the next launch, and lets later ones pass.
	maxAttempts = 3
	// crashPatience stands in for a route's, when a crash has hidden which was taken.
	crashPatience = 15 * time.Second
	// relaunchPatience lets a CLI whose queue outlives it take up what is there.
	relaunchPatience = 12 * time.Second
	// The looks at a message that waits grow rarer, from the first of these to the second.
	soonest, latest = 100 * time.Millisecond, 2 * time.Second
)

// deliver moves a member's oldest message one step on, and returns when to look again. A message
// stays stored until it is seen in the transcript, and the next is not handed over before.
func (a *attendant) deliver(ctx context.Context, l *ledger, m *store.Member, mail []store.Message) (time.Duration, error) {
	var held string
	for _, message := range mail {
		if message.Attempts > maxAttempts {
			held = "a message was handed over, but never showed in its transcript"
			continue
		}
		if a.retry = min(a.retry*5/4, latest); a.waitingFor != message.ID {
			a.retry, a.waitingFor, a.restingSince = soonest, message.ID, time.Time{}
		}
		return a.retry, a.advance(ctx, l, m, message)
	}
	return untilWoken, a.hold(m, held)
}

func (a *attendant) advance(ctx context.Context, l *ledger, m *store.Member, message store.Message) error {
	// A mark on disk, ahead of each hand-over, tells the next supervisor that one may have been cut off.
	mark := a.file(l.ID, fmt.Sprint("handing-", m.Member))
	if marked, _ := os.ReadFile(mark); string(marked) == message.ID {
		return errors.Join(a.amend(m, func(l *ledger, m *store.Member) { l.handed(message, m, "perhaps, before a crash", crashPatience) }), os.Remove(mark))
	}
	sessions, s := a.transcript(ctx, m)
	if !message.Handed.IsZero() {
		if due, err := a.confirm(ctx, l, m, message, sessions); !due || err != nil {
			return err
		}
	}
	if a.loadingTools(ctx, l, m) {
		a.retry = soonest
		return a.hold(m, "its tools are still loading")
	}
	to, err := core.RecipientOf(a.options.Env, l.launches[m.Launch], s)
	if err != nil {
		return err
	}
	to.Handing = func() error { return os.WriteFile(mark, []byte(message.ID), 0o600) }
	route, err := deliver.Send(ctx, to, envelope(message))
	if held, ok := errors.AsType[*deliver.HeldError](err); ok {
		return errors.Join(os.RemoveAll(mark), a.hold(m, held.Reason))
	} else if err != nil {
		return err // the mark stays, since some of it may have gone
	}
	a.restingSince = time.Time{}
	err = a.amend(m, func(l *ledger, m *store.Member) { l.handed(message, m, fmt.Sprint("by ", route), route.Patience()) })
	if err != nil {
		return err
	}
	return os.Remove(mark)
}

func (l *ledger) handed(message store.Message, to *store.Member, how string, patience time.Duration) {
	message.Handed, message.Patience, message.Attempts, to.Held = l.now, patience, message.Attempts+1, ""
	l.check(l.tx.SaveMessage(&message))
	l.log(eventHanded, fromSkein, "%s to %s, %s", message.ID, to.Name, how)
}

// confirm looks for a message in the transcript. It is due again only if
// it is missing although the agent has been at rest for long enough to take it.
func (a *attendant) confirm(ctx context.Context, l *ledger, m *store.Member, message store.Message, sessions *catalog.Catalog) (due bool, err error) {
	holder, err := holderOf(sessions, m, message)
	if err != nil {
		return false, err
	} else if holder != "" {
		return false, a.amend(m, func(l *ledger, m *store.Member) { l.delivered(message, m, holder) })
	}
	seen, err := a.observe(ctx, l, m)
	if err != nil || !seen.State.AtRest() {
		a.restingSince = time.Time{}
		if seen.Dialog {
			return false, a.hold(m, "a dialog is open")
		}
		return false, a.hold(m, "")
	}
	if a.restingSince.IsZero() {
		a.restingSince = time.Now()
	}
	if time.Since(a.restingSince) < message.Patience {
		return false, nil
	} else if message.Attempts < maxAttempts {
		return true, nil
	}
	message.Attempts++
	return false, a.amend(m, func(l *ledger, m *store.Member) {
		l.check(l.tx.SaveMessage(&message))
		l.log(eventFailure, fromSkein, "%s never showed in the transcript of %s, and waits for its next launch", message.ID, m.Name)
	})
}

// holderOf returns the id of the session in which a message has arrived, or "". It goes by transcripts, since one
// is no session before the first reply. Where the member's id is not known, finding the message tells it.
func holderOf(sessions *catalog.Catalog, m *store.Member, message store.Message) (string, error) {
	for _, t := range sessions.Transcripts {
		id, modified := t.ID(), t.Source.Modified
		if t.IsHelper() || id != m.Session.ID && (m.Session.ID != "" || !modified.IsZero() && modified.Before(m.Spawned.Add(-time.Second))) {
			continue
		}
		if arrived, err := deliver.Arrived(t.Harness, t.Source, message.ID); arrived || err != nil && id == m.Session.ID {
			return id, err
		}
	}
	return "", nil
}

func (l *ledger) delivered(message store.Message, m *store.Member, session string) {
	l.check(l.tx.RemoveMessage(message))
	if m.Held = ""; m.Session.ID == "" {
		l.check(l.tx.Bind(m.Launch, session))
		m.Session.ID = session
	}
	l.check(l.tx.SetUnwritten(m.Session, false))
	l.log(eventDelivered, fromSkein, "%s to %s", message.ID, m.Name)
}

// hold records why a member's mail waits, or with "" that nothing is in its way.
func (a *attendant) hold(m *store.Member, reason string) error {
	if m.Held == reason {
		return nil
	}
	return a.amend(m, func(_ *ledger, m *store.Member) { m.Held = reason })
}
