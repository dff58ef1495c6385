package store

import "time"

// Status is where a task stands.
type Status string

// The statuses.
const (
	Queued     Status = "queued"
	InProgress Status = "in progress"
	InReview   Status = "review"
	Ready      Status = "ready"
	Done       Status = "done"
	Stuck      Status = "blocked"
)

// Task is a row of a group's board.
type Task struct {
	Group    string
	Number   int
	Position int // the board is in this order
	Title    string
	Detail   string
	Status   Status
	Assignee string
	Branch   string
	// Verdict is the last review's, and Reviewed the one commit that it belongs to.
	Verdict, Reviewed string
	Rounds            int // reviews failed since a person last looked
	Updated           time.Time
}

func (t *Task) columns() []column {
	return []column{
		{"group_id", &t.Group}, {"number", &t.Number}, {"position", &t.Position}, {"title", &t.Title}, {"detail", &t.Detail},
		{"status", &t.Status}, {"assignee", &t.Assignee}, {"branch", &t.Branch}, {"verdict", &t.Verdict}, {"reviewed", &t.Reviewed},
		{"rounds", &t.Rounds}, {"updated", millis{&t.Updated}},
	}
}

// TaskNote is a remark on a task.
type TaskNote struct {
	ID     int64
	Group  string
	Task   int
	Author string
	Text   string
	Time   time.Time
}

func (n *TaskNote) columns() []column {
	return []column{{"id", &n.ID}, {"group_id", &n.Group}, {"task", &n.Task}, {"author", &n.Author}, {"text", &n.Text}, {"made", millis{&n.Time}}}
}

// Tasks returns a group's board, in order.
func (t *Tx) Tasks(group string) ([]Task, error) {
	return load[Task](t, "tasks where group_id = ? order by position, number", group)
}

// TasksIn returns the tasks of a board that have a status, in order.
func (t *Tx) TasksIn(group string, status Status) ([]Task, error) {
	return load[Task](t, "tasks where group_id = ? and status = ? order by position, number", group, status)
}

// Task returns a task, or nil.
func (t *Tx) Task(group string, number int) (*Task, error) {
	return first(load[Task](t, "tasks where group_id = ? and number = ?", group, number))
}

// SaveTask changes a task or, if it has no number, adds it at the end of the board.
func (t *Tx) SaveTask(task *Task) error {
	if task.Number == 0 {
		const next = `select coalesce(max(number), 0) + 1, coalesce(max(position), 0) + 1 from tasks where group_id = ?`
		if err := t.tx.QueryRow(next, task.Group).Scan(&task.Number, &task.Position); err != nil {
			return err
		}
	}
	return t.save("tasks", task.columns())
}

// MoveTask puts a task at a position, and moves those from there on back by one.
func (t *Tx) MoveTask(task *Task, position int) error {
	task.Position = position
	return t.exec(`update tasks set position = iif(number = ?2, ?3, position + 1) where group_id = ?1 and (number = ?2 or position >= ?3)`,
		task.Group, task.Number, position)
}

// TaskNotes returns the notes on a task or, for number zero, on all of a board, oldest first.
func (t *Tx) TaskNotes(group string, number int) ([]TaskNote, error) {
	return load[TaskNote](t, "task_notes where group_id = ?1 and ?2 in (0, task) order by id", group, number)
}

// AddTaskNote adds a note.
func (t *Tx) AddTaskNote(note TaskNote) error { return t.save("task_notes", note.columns()) }
