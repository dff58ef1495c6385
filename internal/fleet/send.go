package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"skein/internal/core"
	"skein/internal/store"
)

// SendRequest is a prompt for an agent.
type SendRequest struct {
	Agent  string `json:"agent" jsonschema:"its name"`
	Text   string `json:"text"`
	TaskID int    `json:"task_id,omitempty" jsonschema:"for an orchestrator: gives it this task, to do, review or plan"`
}

func (a Agent) send(ctx context.Context, request SendRequest) (string, error) {
	l, m, err := a.addressee(request.Agent)
	switch {
	case err != nil:
		return "", err
	case m == l.head:
		return "", errors.New("that is you; name one of your agents")
	case strings.TrimSpace(request.Text) == "":
		return "", errors.New("text is empty")
	case !guarded(m) && (request.TaskID != 0 || !l.alive(m)):
		return "", fmt.Errorf("%s is the person's pane: it takes no task, and only they open it", m.Name)
	}
	j := job{text: request.Text, aside: l.orchestrated()}
	if request.TaskID != 0 {
		if j, err = a.prepare(ctx, l, m.Kind, request.TaskID, request.Text); err != nil {
			return "", err
		}
		if err := a.moveCheckout(ctx, m, j); err != nil {
			return "", err
		}
	}
	back := false
	err = a.change(a.Group, func(l *ledger) (err error) {
		m = l.member(m.Member)
		if back = !l.alive(m); back {
			err = l.readmit(a.Name, m)
		}
		if j.aside {
			l.resumeWork(m)
		}
		return cmp.Or(err, l.assign(a.Name, m, j))
	})
	if err != nil || !back {
		return fmt.Sprintf("The message is on its way to %s.", m.Name), err
	}
	if _, err := a.reopen(ctx, a.Group, m.Member, core.LaunchOptions{}); err != nil {
		return "", fmt.Errorf("%s could not be brought back, so the message waits: %w", m.Name, err)
	}
	return fmt.Sprintf("%s had ended. It is back in its worktree, and the message is on its way.", m.Name), nil
}

// moveCheckout takes a member's checkout to where its next job starts.
func (f Fleet) moveCheckout(ctx context.Context, m *store.Member, j job) error {
	if err := f.read(m.Group, func(l *ledger) error { return l.mayAssign(m.Kind, l.member(m.Member), j) }); err != nil {
		return err
	}
	if m.Branch == "" {
		return f.git(m.Worktree).Detach(ctx, j.commit)
	}
	_ = f.git(m.Worktree).CatchUp(ctx, j.commit) // if it has gone its own way, the merge settles that
	return nil
}

// resumeWork is what a plain message from the orchestrator means: whoever was blocked, or has an open task, is to go on.
func (l *ledger) resumeWork(m *store.Member) {
	task := l.taskOf(m)
	open := task != nil && task.Rounds < maxRounds && task.Status != store.Done && task.Status != store.Ready
	if open && (task.Status == store.Stuck || task.Status == store.Queued) {
		task.Status = store.InProgress
		l.saveTask(task)
	}
	if open || m.Duty == store.Blocked {
		l.charge(m)
	}
}

// readmit lets a delegate that has ended start again, which counts as a spawn.
func (l *ledger) readmit(by string, m *store.Member) error {
	if guarded(m) {
		if err := l.admit(); err != nil {
			return err
		}
		if m.Worktree == "" {
			return fmt.Errorf("the worktree of %s was removed, so it cannot come back; spawn another agent", m.Name)
		}
	}
	l.renew(m)
	l.log(eventSpawn, by, "%s comes back", signature(m))
	return nil
}
