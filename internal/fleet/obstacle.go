package fleet

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"skein/internal/core"
	"skein/internal/store"
)

// CannotResumeError says why a group cannot be resumed, and what to do.
type CannotResumeError struct {
	State         State
	Reason, WayOn string
}

func (e *CannotResumeError) Error() string { return e.Reason + ". " + e.WayOn }

func (l *ledger) runningNow() *CannotResumeError {
	return &CannotResumeError{Running, "Running now", fmt.Sprintf("Go to its %s with: skein group focus %s", l.head.Kind, l.ID)}
}

// obstacle returns what keeps a group that is not running from being resumed as it was, or nil.
func (f Fleet) obstacle(ctx context.Context, c *core.Core, l *ledger) *CannotResumeError {
	if damage := f.damage(l); damage != "" {
		return l.unreadable(damage)
	}
	fresh := fmt.Sprintf("a fresh %s, which takes over the board and roster: skein group resume %s --fresh", l.head.Kind, l.ID)
	if !l.orchestrated() {
		fresh = strings.Replace(fresh, "board and ", "", 1)
	}
	switch record := c.Stored().Session(l.head.Session); {
	case sessionOf(ctx, c, l.head) != nil:
		return nil
	case record == nil || record.Unwritten:
		return &CannotResumeError{Unidentified, "Session not yet identified", "Wait, or start " + fresh}
	}
	return &CannotResumeError{SessionGone, fmt.Sprintf("Recorded session is no longer in the %s store", harnessOf(l.head).Info().Title), "Start " + fresh}
}

func (l *ledger) unreadable(damage string) *CannotResumeError {
	return &CannotResumeError{
		Unreadable, "This group's record could not be read: " + damage,
		fmt.Sprintf("Keep what is left with: skein group repair %s; or drop it with: skein group forget %[1]s", l.ID),
	}
}

func (f Fleet) damage(l *ledger) string {
	if m := l.find(func(m *store.Member) bool { return m.State != store.Ended && !sound(m) }); m != nil {
		return "its roster has an agent of an unknown CLI or role"
	}
	if _, err := os.Stat(l.Dir); err != nil {
		return cmp.Or(l.damage, fmt.Sprintf("its folder, %s, is gone", core.View{}.Line(f.options.Env.Tilde(l.Dir))))
	}
	return cmp.Or(l.damage, f.historyDamage(l))
}

func sound(m *store.Member) bool { return harnessOf(m) != nil && roleOf(m.Kind).chip != "" }
