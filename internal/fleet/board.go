package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"skein/internal/core"
	"skein/internal/store"
)

func (l *ledger) task(number int) (*store.Task, error) {
	task, err := l.tx.Task(l.ID, number)
	if task == nil {
		err = cmp.Or(err, fmt.Errorf("the board has no task %d", number))
	}
	return task, err
}

func (f Fleet) task(group string, number int) (task *store.Task, err error) {
	err = f.read(group, func(l *ledger) error {
		task, err = l.task(number)
		return err
	})
	return task, err
}

func (l *ledger) saveTask(task *store.Task) {
	task.Updated = l.now
	l.check(l.tx.SaveTask(task))
}

func (l *ledger) annotate(task int, author, text string) {
	l.check(l.tx.AddTaskNote(store.TaskNote{Group: l.ID, Task: task, Author: author, Text: text, Time: l.now}))
}

// Task is a row of a board, safe to print. What is unknown or hidden is null.
type Task struct {
	ID       int          `json:"id"`
	Title    *string      `json:"title"`
	Detail   *string      `json:"detail"`
	Status   store.Status `json:"status"`
	Assignee *string      `json:"assignee"`
	Branch   *string      `json:"branch"`
	// Verdict is approved, rejected or, once the branch has moved on from the Reviewed commit, stale.
	Verdict      *string   `json:"verdict"`
	Reviewed     *string   `json:"reviewed"`
	FailedRounds int       `json:"failed_rounds"`
	NeedsYou     bool      `json:"needs_you"`
	Updated      time.Time `json:"updated_at"`
	Notes        []Note    `json:"notes"`
}

// Review says in a few words how a task's review stands.
func (t Task) Review() string {
	switch {
	case t.NeedsYou:
		return "needs you"
	case t.Verdict == nil:
		return ""
	case t.FailedRounds > 0 && t.Status != store.Done:
		return fmt.Sprintf("%s, %d of %d failed", *t.Verdict, t.FailedRounds, maxRounds)
	}
	return *t.Verdict
}

// Note is a remark on a task.
type Note struct {
	Author *string   `json:"author"`
	Text   *string   `json:"text"`
	Time   time.Time `json:"time"`
}

// Board returns a group's tasks in order, with their notes.
func (f Fleet) Board(ctx context.Context, group string) ([]Task, error) {
	return f.board(ctx, group, f.options.View)
}

func (f Fleet) board(ctx context.Context, group string, view core.View) ([]Task, error) {
	var tasks []store.Task
	var notes []store.TaskNote
	var dir string
	err := f.read(group, func(l *ledger) (err error) {
		if dir = l.Dir; !l.orchestrated() {
			return fmt.Errorf("%s is a lead's group, and %w", group, errLeadHasNoBoard)
		}
		if tasks, err = l.tx.Tasks(group); err == nil {
			notes, err = l.tx.TaskNotes(group, 0)
		}
		return err
	})
	var tips map[string]string
	if slices.ContainsFunc(tasks, awaitsMerge) {
		tips, _ = f.git(dir).Tips(ctx) // without its repository, no verdict holds
	}
	byTask := map[int][]Note{}
	for _, note := range notes {
		byTask[note.Task] = append(byTask[note.Task], Note{core.OrNull(view.Line(note.Author)), core.OrNull(view.Text(note.Text)), note.Time.UTC()})
	}
	board := make([]Task, len(tasks))
	for i, task := range tasks {
		if awaitsMerge(task) && tips[task.Branch] != task.Reviewed {
			task.Verdict = stale
		}
		board[i] = Task{
			ID: task.Number, Title: core.OrNull(view.Line(task.Title)), Detail: core.OrNull(view.Text(task.Detail)), Status: task.Status,
			Assignee: core.OrNull(view.Line(task.Assignee)), Branch: core.OrNull(view.Line(task.Branch)),
			Verdict: core.OrNull(task.Verdict), Reviewed: core.OrNull(task.Reviewed), FailedRounds: task.Rounds, NeedsYou: task.Rounds >= maxRounds,
			Updated: task.Updated.UTC(), Notes: append([]Note{}, byTask[task.Number]...),
		}
	}
	return board, err
}

func awaitsMerge(task store.Task) bool { return task.Verdict != "" && task.Status != store.Done }
