package fleet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/session"
	"skein/internal/store"
	"skein/internal/worktree"
)

// Cleaned is a delegate's worktree, and what Clean made of it. It is safe to print.
type Cleaned struct {
	Group    string  `json:"group"`
	Agent    *string `json:"agent"`
	Branch   *string `json:"branch"`
	Worktree *string `json:"worktree"`
	Removed  bool    `json:"removed"`
	KeptFor  *string `json:"kept_for"`
}

// Clean removes the worktrees and branches that hold nothing uncommitted or unmerged and that no agent needs, and lists all.
// With no group given, it goes through those of this repository or, outside one, all.
func (f Fleet) Clean(ctx context.Context, group string, dryRun bool) (cleaned []Cleaned, err error) {
	ledgers, err := f.ledgers()
	if err != nil {
		return nil, err
	}
	stored, err := f.store.Read()
	if err != nil {
		return nil, err
	}
	repo, _ := f.git(f.options.Env.Dir).Common(ctx)
	view := f.options.View
	for _, l := range ledgers {
		if group != "" && l.ID != group || group == "" && repo != "" && l.Repo != repo {
			continue
		}
		for _, m := range l.members {
			if m.Worktree == "" {
				continue
			}
			tip, reason := f.reasonToKeep(ctx, l, m, stored.Launches)
			if reason == "" && !dryRun {
				if err := f.remove(ctx, l, m, tip); err != nil {
					reason = view.Label(err.Error())
				}
			}
			cleaned = append(cleaned, Cleaned{
				Group: l.ID, Agent: core.OrNull(view.Line(m.Name)), Branch: core.OrNull(view.Line(m.Branch)), Worktree: core.OrNull(view.Line(m.Worktree)),
				Removed: reason == "" && !dryRun, KeptFor: core.OrNull(reason),
			})
		}
	}
	return cleaned, nil
}

// reasonToKeep returns "" if a worktree can go, and the commit at which its branch was judged.
func (f Fleet) reasonToKeep(ctx context.Context, l *ledger, m *store.Member, launches []store.Launch) (tip, reason string) {
	inUse := func(launch store.Launch) bool {
		return session.Within(launch.Dir, m.Worktree) && runs(launch.PID, launch.PIDStarted)
	}
	if l.alive(m) || slices.ContainsFunc(launches, inUse) {
		return "", "its agent is running"
	}
	if l.orchestrated() && m.State != store.Ended && m.Duty != store.Free {
		return "", "its agent goes on when the group is resumed"
	}
	git := f.git(l.Dir)
	var commits []string
	if tip, _ = git.Tip(ctx, m.Branch); tip != "" { // a branch that is gone holds nothing
		commits = append(commits, tip)
	}
	if exists(m.Worktree) {
		head, err := f.git(m.Worktree).Head(ctx)
		dirty, unknown := f.git(m.Worktree).Uncommitted(ctx)
		if err != nil || unknown != nil {
			return "", "git cannot read it"
		} else if dirty {
			return "", "uncommitted changes"
		}
		if m.Branch != "" || head != m.Commit { // a detached checkout of another's commit holds nothing of its own
			commits = append(commits, head)
		}
	}
	keeps := func(branch string) bool {
		return branch == l.Integration || !strings.HasPrefix(branch, worktree.BranchPrefix)
	}
	for _, commit := range slices.Compact(commits) {
		if branches, _ := git.BranchesWith(ctx, commit); !slices.ContainsFunc(branches, keeps) {
			return "", "unmerged commits"
		}
	}
	return tip, ""
}

func (f Fleet) remove(ctx context.Context, l *ledger, m *store.Member, tip string) error {
	git := f.git(l.Dir)
	if err := git.Remove(ctx, m.Worktree); err != nil && exists(m.Worktree) {
		return err
	}
	if tip != "" {
		if err := git.DeleteBranch(ctx, m.Branch, tip); err != nil {
			return err
		}
	}
	return f.change(l.ID, func(l *ledger) error {
		m := l.member(m.Member)
		l.log(eventClean, person, "the worktree of %s is removed, at %s", signature(m), short(cmp.Or(tip, m.Commit)))
		l.retire(m, store.Ended)
		if task := l.taskOf(m); task != nil && task.Status != store.Done {
			task.Branch = ""
			l.saveTask(task)
		}
		l.release(m)
		m.Worktree, m.Branch = "", ""
		return nil
	})
}

// ownsFolder reports whether a folder is in a delegate's worktree.
func (l *ledger) ownsFolder(dir string) bool {
	dir = catalog.Resolved(dir)
	return l.find(func(m *store.Member) bool { return m.Worktree != "" && session.Within(dir, m.Worktree) }) != nil
}
