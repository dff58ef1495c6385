package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"skein/internal/safetext"
	"skein/internal/store"
	"skein/internal/term"
)

// job is work for a delegate.
type job struct {
	text    string
	preface string
	task    int    // on the board; zero adds one
	commit  string // that the work starts from, or that is to be reviewed; "" is the head's own
	aside   bool   // it is only a message, and no task
}

// prepare asks git what a job needs, so that no transaction waits for it.
func (f Fleet) prepare(ctx context.Context, l *ledger, kind string, number int, text string) (j job, err error) {
	j = job{text: text, task: number}
	switch {
	case !l.orchestrated() && number != 0:
		return j, fmt.Errorf("%w, so there is no task_id; leave it out", errLeadHasNoBoard)
	case !l.orchestrated():
		return j, nil
	case kind == reviewer && number == 0:
		return j, errors.New("a reviewer needs the task_id of the work that it is to review")
	}
	git := f.git(l.Dir)
	merged, err := git.Tip(ctx, l.Integration)
	if j.commit = merged; err != nil || number == 0 {
		return j, err
	}
	task, err := f.task(l.ID, number)
	if err == nil && task.Branch != "" {
		j.commit, err = git.Tip(ctx, task.Branch)
	}
	if err == nil && kind == reviewer && git.Contains(ctx, merged, j.commit) {
		err = fmt.Errorf("task %d has no commit to review that is not on the integration branch already", number)
	}
	return j, err
}

// judgeOf returns the reviewer or planner who is at work on a task, or nil.
func (l *ledger) judgeOf(task int) *store.Member {
	return l.find(func(m *store.Member) bool {
		return task != 0 && m.Task == task && roleOf(m.Kind).checkout == detached && m.Duty != store.Free && m.State != store.Ended
	})
}

// mayAssign checks a job for a member of a kind. The member is nil if it has yet to be made.
func (l *ledger) mayAssign(kind string, m *store.Member, j job) error {
	if m != nil && m.Task != j.task {
		if own := l.taskOf(m); own != nil && own.Status != store.Done {
			return fmt.Errorf("%s still has task %d, and a branch carries one task at a time; spawn another worker", m.Name, m.Task)
		} else if m.Task != 0 && m == l.judgeOf(m.Task) {
			return fmt.Errorf("%s is still at work on task %d", m.Name, m.Task)
		}
	}
	if j.task == 0 {
		return nil
	}
	task, err := l.task(j.task)
	if err != nil {
		return err
	}
	judge, owner := l.judgeOf(j.task), l.named(task.Assignee)
	switch {
	case task.Rounds >= maxRounds:
		return errWaitsForPerson(task)
	case task.Status == store.Done, task.Status == store.Ready:
		return fmt.Errorf("task %d is %s; add another for further work", task.Number, task.Status)
	case judge != nil && judge != m:
		return fmt.Errorf("%s is at work on task %d; wait for it, or end it with kill_agent", judge.Name, task.Number)
	case kind == worker && owner != nil && owner != m && present(owner):
		return fmt.Errorf("task %d is assigned to %s; prompt it, or end it with kill_agent", task.Number, owner.Name)
	}
	return nil
}

// assign gives a member a job, and records that on the board.
func (l *ledger) assign(by string, m *store.Member, j job) error {
	if strings.TrimSpace(j.text) == "" {
		j.text, j.aside = "Wait for a task.", true
	}
	text := paragraphs(j.preface, j.text)
	if !j.aside {
		if err := l.mayAssign(m.Kind, m, j); err != nil {
			return err
		}
		l.charge(m)
		m.Brief = text
	}
	if j.aside || !l.orchestrated() {
		l.post(by, m, "%s", text)
		return nil
	}
	title, _, _ := strings.Cut(strings.TrimSpace(j.text), "\n")
	task := &store.Task{Group: l.ID, Title: term.Fit(safetext.Line(title), 80), Status: store.Queued}
	var subject string
	if j.task != 0 {
		task, _ = l.task(j.task) // mayAssign found it
		subject = ": " + task.Title
	}
	var aside string
	switch m.Kind {
	case worker:
		if task.Branch != "" && task.Branch != m.Branch && m.Commit != j.commit {
			aside = fmt.Sprintf("Earlier work on it is on the branch %s: merge that first.", task.Branch)
		}
		task.Assignee, task.Branch, task.Status = m.Name, m.Branch, store.InProgress
	case reviewer:
		task.Status, m.Commit = store.InReview, j.commit
		aside = fmt.Sprintf("Review the commit %s, which is checked out. Its changes are: git diff %s...HEAD", short(j.commit), l.Integration)
	}
	l.saveTask(task)
	m.Task = task.Number
	l.log(eventTask, by, "%d goes to %s, a %s", task.Number, m.Name, m.Kind)
	m.Brief = paragraphs(j.preface, fmt.Sprintf("Task %d%s", task.Number, subject), task.Detail, l.lastPlan(task.Number), aside, j.text)
	l.post(by, m, "%s", m.Brief)
	return nil
}

// charge makes a member owe a report.
func (l *ledger) charge(m *store.Member) { m.Duty, m.Since, m.Alarms = store.Tasked, l.now, 0 }

const planHeading = "Plan: "

func (l *ledger) lastPlan(task int) (plan string) {
	notes, err := l.tx.TaskNotes(l.ID, task)
	l.check(err)
	for _, note := range notes {
		if strings.HasPrefix(note.Text, planHeading) {
			plan = note.Text
		}
	}
	return plan
}

// taskOf returns the task that is assigned to a worker, or nil.
func (l *ledger) taskOf(m *store.Member) *store.Task {
	if task, _ := l.task(m.Task); task != nil && task.Assignee == m.Name {
		return task
	}
	return nil
}

// release takes from a member who has ended what it was working on. A task keeps its branch for the next worker.
func (l *ledger) release(m *store.Member) {
	if task := l.taskOf(m); task != nil && task.Status == store.InProgress {
		task.Status = store.Queued
		l.saveTask(task)
	}
	m.Duty = store.Free
}
