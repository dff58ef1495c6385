package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/core"
	"skein/internal/safetext"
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

// Brief is a task in a line, for an agent.
type Brief struct {
	ID       int          `json:"id"`
	Title    string       `json:"title"`
	Status   store.Status `json:"status"`
	Assignee *string      `json:"assignee,omitempty"`
	Branch   *string      `json:"branch,omitempty"`
	Verdict  *string      `json:"verdict,omitempty"`
	Notes    int          `json:"notes,omitempty"`
	NeedsYou bool         `json:"waits_for_person,omitempty"`
}

// ListTasksRequest asks for the board, or one task of it.
type ListTasksRequest struct {
	TaskID int    `json:"task_id,omitempty" jsonschema:"read this task whole, with its notes"`
	Status string `json:"status,omitempty" jsonschema:"only tasks that are queued, in progress, review, ready, done or blocked"`
	Skip   int    `json:"skip,omitempty" jsonschema:"leave out this many, for the next page"`
}

// Page is part of a board.
type Page struct {
	Task  *Task   `json:"task,omitempty"`
	Tasks []Brief `json:"tasks,omitzero"`
	More  int     `json:"more,omitempty"`
}

func (a Agent) listTasks(ctx context.Context, request ListTasksRequest) (page Page, err error) {
	const pageSize = 80
	board, err := a.board(ctx, a.Group, core.View{})
	if err != nil {
		return page, err
	}
	if request.TaskID != 0 {
		if i := slices.IndexFunc(board, func(t Task) bool { return t.ID == request.TaskID }); i >= 0 {
			return Page{Task: &board[i]}, nil
		}
		return page, fmt.Errorf("the board has no task %d", request.TaskID)
	}
	if request.Status != "" {
		var status store.Status
		status, err = parseStatus(request.Status)
		board = slices.DeleteFunc(board, func(t Task) bool { return t.Status != status })
	}
	board = board[min(max(request.Skip, 0), len(board)):]
	page = Page{Tasks: []Brief{}, More: max(0, len(board)-pageSize)}
	for _, t := range board[:len(board)-page.More] {
		page.Tasks = append(page.Tasks, Brief{t.ID, *cmp.Or(t.Title, new("")), t.Status, t.Assignee, t.Branch, t.Verdict, len(t.Notes), t.NeedsYou})
	}
	return page, err
}

func (a Agent) mergeQueue(ctx context.Context, _ struct{}) (Page, error) {
	return a.listTasks(ctx, ListTasksRequest{Status: string(store.Ready)})
}

func parseStatus(text string) (store.Status, error) {
	status := store.Status(strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(strings.TrimSpace(text))))
	if !slices.Contains([]store.Status{store.Queued, store.InProgress, store.InReview, store.Ready, store.Done, store.Stuck}, status) {
		return "", fmt.Errorf("%q is not a status; use queued, in progress, review, ready, done or blocked", text)
	}
	return status, nil
}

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
