package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"skein/internal/safetext"
	"skein/internal/store"
)

// AddTaskRequest is a new task.
type AddTaskRequest struct {
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty" jsonschema:"whoever gets the task is told this"`
	Before int    `json:"before,omitempty" jsonschema:"the id of the task that it goes ahead of; the default is the end"`
}

func (a Agent) addTask(_ context.Context, request AddTaskRequest) (Brief, error) {
	task := &store.Task{Group: a.Group, Title: safetext.Line(request.Title), Detail: request.Detail, Status: store.Queued}
	if task.Title == "" {
		return Brief{}, errors.New("title is empty")
	}
	err := a.act(func(l *ledger, _ *store.Member) error {
		l.saveTask(task)
		l.log(eventTask, a.Name, "%d is added: %s", task.Number, task.Title)
		return l.moveTask(task, request.Before)
	})
	return Brief{ID: task.Number, Title: task.Title, Status: task.Status}, err
}

// moveTask puts a task just ahead of another, if one is named.
func (l *ledger) moveTask(task *store.Task, before int) error {
	if before == 0 || before == task.Number {
		return nil
	}
	next, err := l.task(before)
	if err != nil {
		return err
	}
	return l.tx.MoveTask(task, next.Position)
}

// UpdateTaskRequest changes what it names of a task.
type UpdateTaskRequest struct {
	TaskID int    `json:"task_id"`
	Title  string `json:"title,omitempty"`
	Detail string `json:"detail,omitempty"`
	Status string `json:"status,omitempty" jsonschema:"queued, in progress, review, ready, done or blocked; ready needs an approved commit, and done needs the work merged"`
	Note   string `json:"note,omitempty" jsonschema:"a note to add"`
	Before int    `json:"before,omitempty" jsonschema:"the id of the task that it goes ahead of"`
	// Dropping is apart from done, so that unmerged work is never taken for merged.
	Drop bool `json:"drop,omitempty" jsonschema:"take the task from its worker and forget its branch, to start over or give it up"`
}

func (a Agent) updateTask(ctx context.Context, request UpdateTaskRequest) (Brief, error) {
	task, err := a.task(a.Group, request.TaskID)
	if err != nil {
		return Brief{}, err
	}
	var status store.Status
	if request.Status != "" {
		if status, err = parseStatus(request.Status); err != nil {
			return Brief{}, err
		}
		if request.Drop {
			task.Branch, task.Verdict = "", ""
		}
		if err := a.passesGate(ctx, task, status); err != nil {
			return Brief{}, err
		}
	}
	err = a.act(func(l *ledger, _ *store.Member) error {
		if task, err = l.task(request.TaskID); err != nil {
			return err
		}
		if task.Rounds >= maxRounds && (status != "" || request.Drop) {
			return errWaitsForPerson(task)
		}
		if request.Drop {
			l.drop(a.Name, task)
		}
		task.Title, task.Detail = cmp.Or(safetext.Line(request.Title), task.Title), cmp.Or(request.Detail, task.Detail)
		task.Status = cmp.Or(status, task.Status)
		if l.saveTask(task); request.Note != "" {
			l.annotate(task.Number, a.Name, request.Note)
		}
		l.log(eventTask, a.Name, "%d is changed, and is %s", task.Number, task.Status)
		return l.moveTask(task, request.Before)
	})
	if err != nil {
		return Brief{}, err
	}
	return Brief{ID: task.Number, Title: task.Title, Status: task.Status}, nil
}

// passesGate keeps the board from saying that work is approved or merged when it is not.
func (f Fleet) passesGate(ctx context.Context, task *store.Task, status store.Status) error {
	if status != store.Ready && status != store.Done || status == task.Status || status == store.Done && task.Branch == "" {
		return nil
	}
	l, err := f.snapshot(task.Group)
	if err != nil {
		return err
	}
	git := f.git(l.Dir)
	tip, _ := git.Tip(ctx, task.Branch) // a branch that is gone passes neither test
	if status == store.Ready && (task.Verdict != approved || task.Reviewed != tip) {
		return fmt.Errorf("task %d is ready only when a reviewer has approved its latest commit", task.Number)
	}
	if status == store.Done && !git.Contains(ctx, "refs/heads/"+l.Integration, tip) {
		return fmt.Errorf("task %d has commits that are not merged; have them reviewed, or give them up with drop", task.Number)
	}
	return nil
}

func (l *ledger) drop(by string, task *store.Task) {
	if task.Branch != "" {
		l.annotate(task.Number, by, "The work on "+task.Branch+" is given up.")
	}
	for _, m := range l.members {
		if m.Task == task.Number {
			m.Task, m.Duty = 0, store.Free
		}
	}
	task.Assignee, task.Branch, task.Verdict, task.Reviewed, task.Status = "", "", "", "", store.Queued
}
