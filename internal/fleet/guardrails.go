package fleet

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/store"
	"skein/internal/term"
)

// The watchdog's steps.
const (
	nudged = iota + 1
	flagged
)

// guard applies the watchdog to a delegate with a task, and idle-kill to one without. It looks at nothing until a limit is due.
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
	} else if left := limit - time.Since(m.Since); left > 0 {
		return left, nil
	}
	last, err := a.lastSign(ctx, l, m)
	if err != nil {
		return 0, err
	}
	ended := false
	err = a.amend(m, func(l *ledger, now *store.Member) {
		switch {
		case !now.Since.Equal(m.Since):
		case l.now.Sub(last) < limit:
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

// lastSign returns when a delegate last did anything. Waiting on a person counts, and so do a person's draft and their prompts.
func (a *attendant) lastSign(ctx context.Context, l *ledger, m *store.Member) (time.Time, error) {
	seen, err := a.observe(ctx, l, m)
	if err != nil {
		return time.Time{}, err
	}
	drafting := seen.State.AtRest() && !seen.InputEmpty
	if seen.State == harness.NeedsYou || drafting || seen.State == harness.Working && m.Duty == store.Free {
		return time.Now(), nil
	}
	sessions, s := a.transcript(ctx, m)
	if s == nil {
		return time.Time{}, nil
	}
	if err := sessions.Complete(ctx, s); err != nil {
		return time.Time{}, err
	}
	if s = sessions.Find(s.Harness, s.ID); s == nil {
		return time.Time{}, nil
	}
	if s.LastActive.After(time.Now()) {
		return time.Now(), nil
	}
	return s.LastActive, nil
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
