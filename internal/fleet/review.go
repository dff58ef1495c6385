package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"skein/internal/store"
)

// maxRounds is how many rejections make a task wait for a person.
const maxRounds = 3

// The verdicts.
const (
	approved = "approved"
	rejected = "rejected"
	stale    = "stale"
)

func errWaitsForPerson(task *store.Task) error {
	return fmt.Errorf("task %d failed %d rounds of review and waits for the person, who frees it with: skein group unblock %[1]d", task.Number, task.Rounds)
}

// VerdictRequest is a reviewer's judgement.
type VerdictRequest struct {
	Verdict string `json:"verdict" jsonschema:"approve or reject"`
	Text    string `json:"text" jsonschema:"why; after a rejection, the worker is sent this"`
}

func (a Agent) verdict(ctx context.Context, request VerdictRequest) (string, error) {
	verdict := map[string]string{"approve": approved, approved: approved, "reject": rejected, rejected: rejected}[strings.ToLower(strings.TrimSpace(request.Verdict))]
	switch {
	case verdict == "":
		return "", fmt.Errorf("%q is not a verdict; use approve or reject", request.Verdict)
	case verdict == rejected && strings.TrimSpace(request.Text) == "":
		return "", errors.New("text is empty; say what has to change")
	}
	tips, err := a.git(a.Worktree).Tips(ctx)
	if err != nil {
		return "", err
	}
	answer := "The verdict is recorded."
	err = a.act(func(l *ledger, m *store.Member) error {
		task, err := l.task(m.Task)
		if err != nil || m.Duty == store.Free {
			return errors.New("you have no review under way; wait until you are given one")
		}
		subject := fmt.Sprintf("task %d at %s", task.Number, short(m.Commit))
		m.Duty, m.Since, m.Report = store.Free, l.now, verdict+": "+ends(request.Text, 1000)
		task.Verdict, task.Reviewed = verdict, m.Commit
		l.log(eventVerdict, m.Name, "%s: %s: %s", subject, verdict, request.Text)
		l.annotate(task.Number, m.Name, fmt.Sprintf("Review of %s, %s: %s", short(m.Commit), verdict, request.Text))
		var outcome string
		switch {
		case tips[task.Branch] != m.Commit:
			outcome, answer = l.goneStale(task), "The verdict is recorded, but it is stale: the branch has moved on."
		case verdict == rejected:
			outcome = l.reject(m, task, request.Text)
		case task.Status == store.InReview:
			task.Status, outcome = store.Ready, "It is in the merge queue."
		default:
			outcome = fmt.Sprintf("The task is %s, so it merges only once you set it to ready.", task.Status)
		}
		l.saveTask(task)
		l.post(m.Name, l.head, "%s", paragraphs(fmt.Sprintf("%s %s %s. %s", m.Name, verdict, subject, outcome), request.Text))
		return nil
	})
	return answer, err
}

func (l *ledger) goneStale(task *store.Task) string {
	if task.Status == store.Ready {
		task.Status = store.InReview
	}
	l.log(eventVerdict, fromSkein, "task %d at %s: %s", task.Number, short(task.Reviewed), stale)
	return fmt.Sprintf("The verdict is stale, since %s has moved on from %s; it needs a new review.", task.Branch, short(task.Reviewed))
}

func (l *ledger) reject(by *store.Member, task *store.Task, findings string) string {
	if task.Rounds++; task.Rounds < maxRounds {
		return l.sendBack(by.Name, task, fmt.Sprintf("The review of task %d rejected your commit %s. Fix this, commit, and report again:\n%s", task.Number, short(task.Reviewed), findings))
	}
	task.Status = store.Stuck
	l.askPerson(fromSkein, fmt.Sprintf("Task %d failed %d rounds of review. To let it go on: skein group unblock %[1]d", task.Number, task.Rounds))
	return fmt.Sprintf("That was round %d, so the task now waits for the person.", task.Rounds)
}

// sendBack returns a task to its worker, and says what became of it.
func (l *ledger) sendBack(from string, task *store.Task, text string) string {
	m := l.named(task.Assignee)
	if m == nil || m.State == store.Ended || m.Task != task.Number {
		task.Status = store.Queued
		return fmt.Sprintf("Its worker has ended, so it is queued. Give it to a worker again, with this:\n%s", text)
	}
	task.Status = store.InProgress
	l.charge(m)
	l.post(from, m, "%s", text)
	return "It has gone back to " + m.Name + "."
}

// Unblock gives a task that waits for a person new rounds of review.
func (f Fleet) Unblock(group string, number int, advice string) error {
	if err := f.personOnly("unblock a task"); err != nil {
		return err
	}
	return f.change(group, func(l *ledger) error {
		task, err := l.task(number)
		if err != nil {
			return err
		} else if task.Rounds < maxRounds {
			return fmt.Errorf("task %d is %s, and does not wait for you: only one that has failed %d reviews does; to steer it, use skein group answer", number, task.Status, maxRounds)
		}
		task.Rounds, task.Status, l.head.Question = 0, store.Queued, ""
		l.saveTask(task)
		l.annotate(number, person, strings.TrimSpace("Unblocked. "+advice))
		l.log(eventTask, person, "%d is unblocked", number)
		l.post(person, l.head, "%s", paragraphs(fmt.Sprintf("Task %d is unblocked and queued. Its notes hold the reviews; give it to a worker again.", number), advice))
		return nil
	})
}
