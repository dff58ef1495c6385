package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"skein/internal/core"
	"skein/internal/store"
	"skein/internal/worktree"
)

// work is a delegate's branch or, with no member, an orchestration's integration branch.
type work struct {
	*ledger
	member *store.Member
	branch string
}

// findWork takes a delegate's name or branch, GROUP/NAME, or an orchestration's id. With no text, it is this repository's orchestration.
func (f Fleet) findWork(ctx context.Context, text string) (w work, err error) {
	if text == "" {
		if text, err = f.Find(ctx, ""); err != nil {
			return w, err
		}
	}
	ledgers, err := f.ledgers()
	if err != nil {
		return w, err
	}
	var found []work
	for _, l := range ledgers {
		for _, m := range l.members {
			if m.Branch != "" && (strings.EqualFold(m.Name, strings.TrimPrefix(text, l.ID+"/")) || m.Branch == text || m.Branch == worktree.BranchPrefix+text) {
				found = append(found, work{l, m, m.Branch})
			}
		}
		if l.ID == text && !l.orchestrated() {
			return w, fmt.Errorf("%s is a lead's group, which has no integration branch; name one of its helpers", l.ID)
		} else if l.ID == text || l.Integration == text {
			found = append(found, work{l, nil, l.Integration})
		}
	}
	repo, _ := f.git(f.options.Env.Dir).Common(ctx) // outside one, none is preferred
	self, _ := f.self()
	for _, prefer := range []func(work) bool{
		func(w work) bool { return self != nil && self.Group == w.ID },
		func(w work) bool { return w.Repo == repo },
		func(w work) bool { return w.alive(w.head) },
		func(w work) bool { return w.member != nil && strings.EqualFold(w.member.Name, text) },
	} {
		if slices.ContainsFunc(found, prefer) {
			found = slices.DeleteFunc(found, func(w work) bool { return !prefer(w) })
		}
	}
	if len(found) == 1 {
		return found[0], nil
	} else if len(found) == 0 {
		return w, fmt.Errorf("no helper, worker or group with a branch is called %q; skein group show lists them", text)
	}
	var names []string
	for _, w := range found {
		names = append(names, w.ID+"/"+text)
	}
	return w, fmt.Errorf("%q is in %d groups; name one of %s", text, len(found), strings.Join(names, ", "))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Diff returns a delegate's own work, committed or not, or all that an integration branch adds. It is safe to print.
func (f Fleet) Diff(ctx context.Context, name string, stat bool) (string, error) {
	w, err := f.findWork(ctx, name)
	if err != nil {
		return "", err
	}
	git, target := f.git(w.Dir), "HEAD"
	tip, err := git.Tip(ctx, w.branch)
	if err != nil {
		return "", err
	}
	if w.member != nil && w.orchestrated() {
		target = "refs/heads/" + w.Integration
	}
	// What it has merged in since it began is not its own work.
	base := git.MergeBase(ctx, target, tip)
	if m := w.member; m != nil && (base == "" || base == tip) {
		base = m.Commit
	}
	if m := w.member; m != nil && exists(m.Worktree) {
		git, tip = f.git(m.Worktree), ""
	}
	diff, err := git.Diff(ctx, cmp.Or(base, "HEAD"), tip, stat)
	if f.options.View.NoContent && !stat && diff != "" {
		return "", errors.New("a diff is content, which --no-content hides; --stat names its files")
	}
	return core.View{NoRedact: f.options.View.NoRedact}.Text(diff), err
}

// Landed says what Land did.
type Landed struct {
	Branch string `json:"branch"`
	Into   string `json:"into"`
	Merged bool   `json:"merged"` // false if there was nothing new
	// Uncommitted says that the worktree holds changes, which are not landed.
	Uncommitted bool `json:"uncommitted"`
}

// Land merges a delegate's branch, or an integration branch, into the person's. After a conflict, all is as it was.
func (f Fleet) Land(ctx context.Context, name string) (landed Landed, err error) {
	if err := f.personOnly("land work on their branch"); err != nil {
		return landed, err
	}
	w, err := f.findWork(ctx, name)
	if err != nil {
		return landed, err
	}
	dir := w.Dir
	if repo, _ := f.git(f.options.Env.Dir).Common(ctx); repo == w.Repo && !w.ownsFolder(f.options.Env.Dir) {
		dir = f.options.Env.Dir
	}
	git := f.git(dir)
	if landed = (Landed{Branch: w.branch, Into: git.Branch(ctx)}); landed.Into == "" {
		return landed, fmt.Errorf("no branch is checked out in %s, so there is none to land on", dir)
	}
	tip, err := git.Tip(ctx, w.branch)
	if err != nil {
		return landed, err
	}
	if w.member != nil && exists(w.member.Worktree) {
		landed.Uncommitted, _ = f.git(w.member.Worktree).Uncommitted(ctx) // it is only a remark
	}
	if git.Contains(ctx, "HEAD", tip) {
		return landed, nil
	}
	err = git.Merge(ctx, tip, "Merge branch '"+w.branch+"'", false)
	if conflict, ok := errors.AsType[*worktree.ConflictError](err); ok {
		return landed, fmt.Errorf("%s %w, so %s is left as it was. Have its agent merge %[3]s first, or resolve them yourself after: git merge %[1]s", w.branch, conflict, landed.Into)
	} else if err != nil {
		return landed, fmt.Errorf("%s was not landed: %w", w.branch, err)
	}
	landed.Merged = true
	return landed, f.note(w.ID, eventLand, person, "%s at %s into %s", w.branch, short(tip), landed.Into)
}
