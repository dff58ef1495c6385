package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/store"
	"skein/internal/term"
	"skein/internal/tmux"
)

// The watchdog's steps.
const (
	nudged = iota + 1
	flagged
)

// guard applies the watchdog to a delegate with a task, and idle-kill to one without. Until a limit is due, it only glances for dialogs.
func (a *attendant) guard(ctx context.Context, l *ledger, m *store.Member, task *store.Task) (time.Duration, error) {
	var limit time.Duration
	switch {
	case m.Duty == store.Tasked && m.Alarms < flagged:
		limit = minutes(l.settings.Watchdog)
	case m.Duty == store.Free && (task == nil || task.Status == store.Done):
		limit = minutes(l.settings.IdleKill)
	}
	if limit == 0 {
		return untilWoken, nil
	}
	between := max(limit/10, heartbeat)
	left := limit - time.Since(m.Since)
	if left <= 0 || time.Since(a.glanced) >= between {
		if err := a.glance(ctx, l, m); err != nil {
			return 0, err
		}
	}
	if left > 0 {
		return min(left, between), nil
	}
	last, err := a.lastSign(ctx, m)
	if err != nil {
		return 0, err
	}
	ended := false
	err = a.amend(m, func(l *ledger, now *store.Member) {
		switch {
		case !now.Since.Equal(m.Since):
		case a.glanced.Sub(last) < limit:
			now.Since = last
		case now.Duty == store.Tasked:
			l.alarm(now, limit)
		case len(l.mailFor(now)) > 0:
			now.Since = l.now
		default:
			l.log(eventGuardrail, fromSkein, "idle-kill: %s has had no task for %s", now.Name, term.Duration(limit))
			l.end(now, "was ended for idleness")
			ended = true
		}
	})
	if ended && err == nil {
		a.closePane(ctx, m.Launch)
	}
	return 0, err
}

// glance notes whether a delegate is with a person: waiting on them, holding their draft, or at work on their prompt.
func (a *attendant) glance(ctx context.Context, l *ledger, m *store.Member) error {
	seen, err := a.observe(ctx, l, m)
	if a.glanced = time.Now(); errors.Is(err, tmux.ErrNoPane) { // the supervisor is about to notice
		return nil
	}
	if seen.State == harness.NeedsYou || seen.State.AtRest() && !seen.InputEmpty || seen.State == harness.Working && m.Duty == store.Free {
		a.withPerson = a.glanced
	}
	return err
}

// lastSign returns when a delegate last wrote to its transcript or was with a person.
func (a *attendant) lastSign(ctx context.Context, m *store.Member) (time.Time, error) {
	sessions, s := a.transcript(ctx, m)
	if s == nil {
		return a.withPerson, nil
	}
	err := sessions.Complete(ctx, s)
	if s = sessions.Find(s.Harness, s.ID); s == nil {
		return a.withPerson, err
	}
	return session.Later(a.withPerson, slices.MinFunc([]time.Time{s.LastActive, time.Now()}, time.Time.Compare)), err
}

func (l *ledger) alarm(m *store.Member, silence time.Duration) {
	m.Since, m.Alarms = l.now, m.Alarms+1
	quiet := fmt.Sprintf("has been silent for %s", term.Duration(silence))
	if m.Alarms == nudged {
		l.log(eventGuardrail, fromSkein, "watchdog: %s %s, and is nudged", m.Name, quiet)
		l.post(fromSkein, m, "You have been silent for %s in the middle of a task. Go on with it, or report: done, blocked or progress.", term.Duration(silence))
		return
	}
	l.log(eventGuardrail, fromSkein, "watchdog: %s %s since its nudge, and is flagged", m.Name, quiet)
	l.post(fromSkein, l.head, "%s %s in the middle of its task, even after a nudge. Look with get_output; then prompt it or end it.", signature(m), quiet)
}

// admit applies the limits to one more delegate, and counts it as a spawn.
func (l *ledger) admit() error {
	var running []string
	for _, m := range l.members {
		if guarded(m) && l.alive(m) {
			running = append(running, m.Name)
		}
	}
	left := func(spawn string) time.Duration {
		at, _ := strconv.ParseInt(spawn, 10, 64)
		return time.UnixMilli(at).Add(time.Hour).Sub(l.now)
	}
	recent := slices.DeleteFunc(strings.Fields(l.Spawns), func(spawn string) bool { return left(spawn) <= 0 })
	switch perHour := l.settings.MaxSpawnsPerHour; {
	case !l.alive(l.head):
		return l.errStopped()
	case len(running) >= l.settings.MaxAgents:
		return fmt.Errorf("the group is at its limit of %s (max-agents): %s. Give the task to one of them with send_prompt, or end one with kill_agent",
			term.Plural(l.settings.MaxAgents, "agent"), strings.Join(running, ", "))
	case perHour > 0 && len(recent) >= perHour:
		return fmt.Errorf("the group is at its limit of %s an hour (max-spawns-per-hour); the next is possible in %s",
			term.Plural(perHour, "spawn"), term.Duration(left(recent[0])))
	}
	l.Spawns = strings.Join(append(recent, fmt.Sprint(l.now.UnixMilli())), " ")
	return nil
}
