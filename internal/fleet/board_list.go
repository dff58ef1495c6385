package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"skein/internal/core"
	"skein/internal/store"
)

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
