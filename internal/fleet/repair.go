package fleet

import (
	"context"
	"fmt"
	"slices"

	"skein/internal/config"
	"skein/internal/harness/all"
	"skein/internal/store"
)

// Repair makes a damaged record whole, keeping all that can be read, and returns what it did.
// A group whose folder is gone moves to the working folder.
func (f Fleet) Repair(ctx context.Context, group string) (done []string, err error) {
	settings, err := config.Load(f.options.Env)
	if err != nil {
		return nil, err
	}
	before, err := f.snapshot(group)
	if err != nil {
		return nil, err
	} else if f.running(ctx, before) {
		return nil, before.runningNow()
	}
	did := func(format string, args ...any) { done = append(done, fmt.Sprintf(format, args...)) }
	dir := before.Dir
	repo, err := f.git(dir).Common(ctx)
	if err != nil {
		dir = f.options.Env.Dir
		if repo, err = f.git(dir).Common(ctx); err != nil {
			return nil, fmt.Errorf("%s is no longer a git checkout; run this in the folder where the project is now", before.Dir)
		}
		did("Its folder is now %s.", dir)
	}
	git := f.git(dir)
	if _, err := git.Tip(ctx, before.Integration); err != nil && before.orchestrated() {
		commit, err := git.Head(ctx)
		if err == nil {
			err = git.MoveBranch(ctx, before.Integration, "", commit)
		}
		if err != nil {
			return nil, err
		}
		did("%s starts again from %s; the tasks' own branches still hold their work.", before.Integration, short(commit))
	}
	err = f.change(group, func(l *ledger) error {
		if l.Dir, l.Repo = dir, repo; l.Settings != encodeSettings(l.settings) {
			l.Settings = encodeSettings(settings.Group)
			did("Its settings are those of your config again.")
		}
		if damage := f.historyDamage(l); damage != "" {
			did("What is left of its audit history is kept, with a mark at the gap.")
		}
		for _, m := range l.members {
			if m != l.head && m.State != store.Ended && !sound(m) {
				l.end(m, "could not be read")
				did("%s is off the roster.", f.options.View.Line(m.Name))
			}
		}
		if l.replaceHead() {
			did("It has a new %s, which you start with: skein group resume %s --fresh --harness NAME", l.head.Kind, l.ID)
		}
		l.head.Dir = dir
		for _, step := range done {
			l.log(eventRepair, person, "%s", step)
		}
		return nil
	})
	return done, err
}

func (l *ledger) replaceHead() bool {
	if sound(l.head) {
		return false
	}
	kind := l.headKind()
	l.check(l.tx.RemoveMember(l.Head))
	l.members = slices.DeleteFunc(l.members, func(m *store.Member) bool { return m == l.head })
	l.head = l.enrol(kind, kind, kind, all.Harnesses()[0])
	l.Head, l.head.Permissions = l.head.Member, l.settings.Permissions
	l.retire(l.head, store.Stopped)
	return true
}
