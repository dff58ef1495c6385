package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/store"
)

// ResumeOptions are the choices for bringing a group back.
type ResumeOptions struct {
	// Fresh gives the head a new conversation, on Harness if that is set.
	Fresh   bool
	Harness harness.Harness
	Prompt  string
	Args    []string
}

// Resume brings a group back: its head with a fresh identity, and an orchestrator's delegates.
// A group that cannot be resumed gives a *CannotResumeError.
func (f Fleet) Resume(ctx context.Context, group string, options ResumeOptions) (Opened, error) {
	if err := f.personOnly("resume a group"); err != nil {
		return Opened{}, err
	}
	l, err := f.takeOver(ctx, group, options)
	if err != nil {
		return Opened{}, err
	}
	last := l.launches[l.head.Launch]
	asBefore := len(options.Args) == 0 && last.Session.Harness == l.head.Session.Harness
	if asBefore {
		options.Args = last.Args
	}
	opened, err := f.reopen(ctx, group, l.Head, core.LaunchOptions{Args: options.Args})
	if err != nil {
		return opened, err
	}
	if asBefore && len(last.LeftOut) > 0 {
		opened.Warnings = append(opened.Warnings, core.LeftOut(l.head.Name, last))
	}
	for _, m := range l.members {
		switch {
		case m.State == store.Stopped:
			if err := f.rejoinStopped(ctx, m); err != nil {
				opened.Warnings = append(opened.Warnings, fmt.Sprintf("%s did not rejoin: %v", f.options.View.Line(m.Name), err))
			}
		case !l.orchestrated() && m.Worktree != "":
			opened.Former = append(opened.Former, f.describeDelegate(l, m))
		}
	}
	return opened, nil
}

// takeOver waits for all that is left of a group's last run to end, and then claims its head for this process.
func (f Fleet) takeOver(ctx context.Context, group string, options ResumeOptions) (*ledger, error) {
	const patience = 20 * time.Second // a pane gives its CLI ten seconds to go
	l, err := f.snapshot(group)
	if err != nil {
		return nil, err
	} else if f.running(ctx, l) {
		return nil, l.runningNow()
	} else if damage := f.damage(l); damage != "" {
		return nil, l.unreadable(damage)
	}
	if _, err := f.git(l.Dir).Tip(ctx, l.Integration); err != nil && l.orchestrated() {
		return nil, l.unreadable(err.Error())
	}
	if err := f.stop(ctx, group, fromSkein, l.head.Identity); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, launch := range l.launches {
		for runs(launch.PID, launch.PIDStarted) && sleep(waiting, 20*time.Millisecond, nil) {
		}
	}
	election := flock.New(f.file(group, lockFile)) // the last supervisor has the last run's environment
	defer election.Close()
	_, _ = election.TryLockContext(waiting, 20*time.Millisecond) // if another resume was first, the claim says so
	c, err := core.Open(f.options)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if err := cmp.Or(ctx.Err(), c.Catalog.Identify(ctx), c.CanLaunch(cmp.Or(options.Harness, harnessOf(l.head)), core.Detached)); err != nil {
		return nil, err
	}
	err = f.change(group, func(claimed *ledger) error {
		if l = claimed; l.alive(l.head) {
			return l.runningNow()
		}
		if obstacle := f.obstacle(ctx, c, l); obstacle != nil && !options.Fresh {
			return obstacle
		}
		if options.Harness != nil {
			if _, err := planStart(ctx, c, options.Harness, core.StartOptions{LaunchOptions: core.LaunchOptions{Dir: l.Dir, Permissions: l.head.Permissions}}); err != nil {
				return err
			}
		}
		l.reclaim(options)
		return nil
	})
	return l, err
}

func (l *ledger) reclaim(options ResumeOptions) {
	head, occasion := l.head, "Your group was stopped, and has been resumed. Your agents rejoin it."
	l.check(l.tx.EndLaunch(head.Launch, l.now))
	if options.Fresh {
		head.Session.ID, head.Question, occasion = "", "", "You take over from an orchestrator whose conversation you do not have."
		if h := options.Harness; h != nil && h != harnessOf(head) {
			head.Session.Harness, head.Model = h.Info().Name, ""
		}
	}
	l.renew(head)
	l.log(eventResume, person, "%s on %s", head.Kind, cmp.Or(head.Session.ID, "a fresh session"))
	if l.orchestrated() {
		l.tellRoster(occasion)
	}
	if options.Prompt != "" {
		l.post(person, head, "%s", options.Prompt)
	}
}

// rejoinStopped brings back a delegate that went down with its group. It had its place, so no limit applies.
func (f Fleet) rejoinStopped(ctx context.Context, stopped *store.Member) error {
	err := f.change(stopped.Group, func(l *ledger) error {
		m := l.member(stopped.Member)
		if m.State != store.Stopped {
			return errRejoined
		}
		if l.renew(m); m.Duty == store.Tasked {
			l.post(fromSkein, m, "Your group was restarted while you were at work on task %d. If it is not finished, go on from where you were.", m.Task)
		}
		l.log(eventResume, fromSkein, "%s rejoins", signature(m))
		return nil
	})
	if errors.Is(err, errRejoined) {
		return nil
	} else if err != nil {
		return err
	}
	if _, err = f.reopen(ctx, stopped.Group, stopped.Member, core.LaunchOptions{}); err != nil {
		_ = f.change(stopped.Group, func(l *ledger) error { // the person hears of it anyway
			l.post(fromSkein, l.head, "%s could not rejoin, and has ended: %v", signature(stopped), err)
			return nil
		})
	}
	return err
}

var errRejoined = errors.New("it has rejoined already")

// Restore is Resume for the launch of a head that was lost with its tmux server. One that was never prompted starts afresh.
func (f Fleet) Restore(ctx context.Context, lost store.Launch) (Opened, error) {
	ledgers, err := f.ledgers()
	for _, l := range ledgers {
		if l.Head == lost.Member {
			f.session = lost.Place.Session
			opened, err := f.Resume(ctx, l.ID, ResumeOptions{})
			if obstacle, ok := errors.AsType[*CannotResumeError](err); ok && obstacle.State == Unidentified {
				return f.Resume(ctx, l.ID, ResumeOptions{Fresh: true})
			}
			return opened, err
		}
	}
	return Opened{}, cmp.Or(err, errors.New("its group is no longer on record"))
}

// Head returns the pane of a running group's head, wherever it is.
func (f Fleet) Head(ctx context.Context, group string) (Opened, error) {
	l, err := f.snapshot(group)
	if err != nil {
		return Opened{}, err
	} else if !f.running(ctx, l) {
		return Opened{}, l.errStopped()
	}
	return f.paneOf(ctx, group, l.Head)
}
