package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"skein/internal/core"
	"skein/internal/store"
	"skein/internal/worktree"
)

// setback is why a merge goes back to its worker.
type setback struct{ what, advice, output string }

func (s *setback) Error() string { return s.what }

var (
	errStale     = errors.New("the verdict is stale")
	errWithdrawn = errors.New("the task left the queue")
)

// mergeNext merges the first task that is ready. The one step that counts is the move of the
// integration branch, so a merge that is cut off before it is done again, and one after it is noticed.
func (s *supervisor) mergeNext(ctx context.Context) (time.Duration, error) {
	var queue []store.Task
	var l *ledger
	err := s.read(s.group, func(read *ledger) (err error) {
		l = read
		queue, err = l.tx.TasksIn(l.ID, store.Ready)
		return err
	})
	if err != nil || len(queue) == 0 {
		return untilWoken, err
	}
	task := queue[0]
	if err := s.note(l.ID, eventMerge, fromSkein, "task %d at %s: begins", task.Number, short(task.Reviewed)); err != nil {
		return 0, err
	}
	outcome := s.merge(ctx, l, task)
	if ctx.Err() != nil {
		return 0, nil
	}
	return 0, s.change(l.ID, func(l *ledger) error { return l.concludeMerge(task.Number, outcome) })
}

func (s *supervisor) merge(ctx context.Context, l *ledger, task store.Task) error {
	git := s.git(l.Dir)
	base, err := git.Tip(ctx, l.Integration)
	if err != nil || git.Contains(ctx, base, task.Reviewed) {
		return err
	}
	if err := s.stillReady(ctx, git, task); err != nil {
		return err
	}
	s.clearScratch(ctx, l)
	defer s.clearScratch(context.WithoutCancel(ctx), l)
	root := filepath.Join(s.file(l.ID, scratchFolder), "merge-"+strings.ToLower(rand.Text()[:6]))
	scratch, err := git.Scratch(ctx, root, base)
	if err != nil {
		return err
	}
	err = scratch.Merge(ctx, task.Reviewed, fmt.Sprintf("Merge task %d: %s", task.Number, core.View{}.Line(task.Title)), true)
	if conflict, ok := errors.AsType[*worktree.ConflictError](err); ok {
		return &setback{"it " + conflict.Error(), "Run git merge " + l.Integration + " in your worktree, resolve the conflicts, commit, and report again.", conflict.Output}
	} else if err != nil {
		return err
	}
	merged, err := scratch.Head(ctx)
	if err != nil {
		return err
	}
	prefix, _ := git.Prefix(ctx) // git has just worked here
	if err := s.test(ctx, l, filepath.Join(root, prefix)); err != nil {
		return err
	}
	if err := s.stillReady(ctx, git, task); err != nil {
		return err
	}
	return git.MoveBranch(ctx, l.Integration, base, merged)
}

func (s *supervisor) stillReady(ctx context.Context, git worktree.Checkout, queued store.Task) error {
	task, err := s.task(s.group, queued.Number)
	if err != nil {
		return err
	} else if task.Status != store.Ready || task.Reviewed != queued.Reviewed {
		return errWithdrawn
	}
	tip, err := git.Tip(ctx, task.Branch)
	if err == nil && tip != task.Reviewed {
		return errStale
	}
	return err
}

func (l *ledger) concludeMerge(number int, outcome error) error {
	task, err := l.task(number)
	if err != nil {
		return err
	}
	defer l.saveTask(task)
	back, returned := errors.AsType[*setback](outcome)
	if outcome != nil {
		l.log(eventMerge, fromSkein, "task %d at %s: not merged: %v", number, short(task.Reviewed), outcome)
	}
	switch {
	case outcome == nil:
		task.Status = store.Done
		if m := l.named(task.Assignee); m != nil && m.Duty == store.Free {
			m.Since = l.now
		}
		l.log(eventMerge, fromSkein, "task %d at %s: merged into %s", number, short(task.Reviewed), l.Integration)
		l.post(fromSkein, l.head, "Task %d is merged into %s, and done.", number, l.Integration)
	case errors.Is(outcome, errWithdrawn), task.Status != store.Ready:
	case errors.Is(outcome, errStale):
		l.post(fromSkein, l.head, "Task %d was not merged. %s", number, l.goneStale(task))
	case returned:
		heading := fmt.Sprintf("Task %d was not merged: %s.", number, back.what)
		l.annotate(number, fromSkein, paragraphs(heading, back.output))
		l.post(fromSkein, l.head, "%s %s", heading, l.sendBack(fromSkein, task, paragraphs(heading+" "+back.advice, back.output)))
	default:
		task.Status = store.Stuck
		l.annotate(number, fromSkein, "Not merged: "+outcome.Error())
		l.post(fromSkein, l.head, "Task %d could not be merged, and is blocked: %v. Once that is mended, set it to ready.", number, outcome)
	}
	return nil
}

const scratchFolder = "scratch"

// clearScratch removes what merges have left, and ends a test that outlived its supervisor.
func (f Fleet) clearScratch(ctx context.Context, l *ledger) {
	f.endStrayTest(l.ID)
	f.git(l.Dir).Scrap(ctx, f.file(l.ID, scratchFolder))
}
