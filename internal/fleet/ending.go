package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"skein/internal/store"
	"skein/internal/tmux"
)

// noticeExits ends the members whose processes have gone, and stops the group if its head's has.
func (s *supervisor) noticeExits(ctx context.Context, l *ledger) (stopped bool, err error) {
	gone := func(l *ledger, m *store.Member) bool { return present(m) && !l.alive(m) }
	if l.alive(l.head) && l.find(func(m *store.Member) bool { return gone(l, m) }) == nil {
		return false, nil
	}
	if !s.running(ctx, l) { // when tmux is killed, a delegate may well go before its head
		return true, s.stop(ctx, l.ID, fromSkein, l.head.Identity)
	}
	return false, s.change(l.ID, func(now *ledger) error {
		for _, m := range now.members {
			if before := l.member(m.Member); m != now.head && before != nil && gone(l, before) && gone(now, m) {
				now.lose(m)
			}
		}
		return nil
	})
}

// running reports whether a group's head is alive and still has its pane.
func (f Fleet) running(ctx context.Context, l *ledger) bool {
	if alive := l.alive(l.head); !alive || l.head.State == store.Starting {
		return alive
	}
	_, err := f.pane(ctx, l.launches[l.head.Launch])
	return !errors.Is(err, tmux.ErrNoPane)
}

// lose ends a member that went by itself, and reports for it if it owed a report.
func (l *ledger) lose(m *store.Member) {
	if m.Duty != store.Free {
		l.post(fromSkein, l.head, "%s exited without reporting that it was done. Its worktree stays; get_output shows how far it came, and send_prompt brings it back.", signature(m))
	}
	l.end(m, "exited")
}

// end records that a member is gone for good, or until it is asked back. Closing its pane is the caller's job.
func (l *ledger) end(m *store.Member, how string) {
	l.retire(m, store.Ended)
	l.release(m)
	l.log(eventExit, m.Name, "%s", how)
}

func (l *ledger) retire(m *store.Member, state store.MemberState) {
	m.State, m.Identity, m.Held = state, "", ""
	if m != l.head { // whether a head is restored depends on how it went
		l.check(l.tx.EndLaunch(m.Launch, l.now))
	}
}

// unstart records that a launch failed. A head's group stays as it was, to be resumed again.
func (l *ledger) unstart(m *store.Member, cause error) {
	if m == l.head {
		l.retire(m, store.Stopped)
		l.log(eventFailure, m.Name, "did not start: %v", cause)
	} else {
		l.end(m, "did not start: "+cause.Error())
	}
}

// stop takes a group down, unless its head has had another identity since. An orchestrator's delegates will rejoin it.
func (f Fleet) stop(ctx context.Context, group, by, identity string) error {
	var launches []int64
	err := f.change(group, func(l *ledger) error {
		if l.head.Identity != identity {
			return nil
		}
		if present(l.head) {
			l.retire(l.head, store.Stopped)
			l.log(eventStop, by, "the group stops with its %s", l.head.Kind)
		}
		for _, m := range l.members {
			switch {
			case m == l.head:
				continue
			case present(m) && l.orchestrated():
				l.retire(m, store.Stopped)
				l.log(eventExit, m.Name, "stopped with the group")
			case present(m):
				l.end(m, "ended with its lead")
			}
			launches = append(launches, m.Launch)
		}
		return nil
	})
	f.closePane(ctx, launches...)
	return err
}

// End closes a group's head and all its delegates. Worktrees, branches and conversations stay.
func (f Fleet) End(ctx context.Context, group string) error {
	if err := f.personOnly("end a group"); err != nil {
		return err
	}
	l, err := f.snapshot(group)
	if err != nil {
		return err
	}
	if err := f.change(group, func(l *ledger) error { return l.tx.EndLaunch(l.head.Launch, l.now) }); err != nil {
		return err
	}
	defer f.closePane(ctx, l.head.Launch) // last, since this process may run in it
	return f.stop(ctx, group, person, l.head.Identity)
}

// Forget removes the record of a group that is not running: its roster, board, mail and history.
func (f Fleet) Forget(ctx context.Context, group string) error {
	l, err := f.snapshot(group)
	if err = cmp.Or(f.personOnly("forget a group"), err); err != nil {
		return err
	} else if f.running(ctx, l) {
		return fmt.Errorf("the group %s is running; end it first with: skein group end %[1]s", group)
	}
	f.clearScratch(ctx, l)
	return f.erase(group)
}

func (f Fleet) erase(group string) error {
	if err := f.store.Update(func(tx *store.Tx) error { return tx.ForgetGroup(group) }); err != nil {
		return err
	}
	f.poke(group)
	return os.RemoveAll(f.file(group, ""))
}
