package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skein/internal/store"
)

// ReportRequest is a delegate's word on its task.
type ReportRequest struct {
	Status string `json:"status" jsonschema:"done, blocked or progress"`
	Text   string `json:"text" jsonschema:"what you did, need or have reached"`
}

func (a Agent) report(ctx context.Context, request ReportRequest) (string, error) {
	status, text := strings.ToLower(strings.TrimSpace(request.Status)), request.Text
	switch {
	case status != "done" && status != "blocked" && status != "progress":
		return "", fmt.Errorf("%q is not a status; use done, blocked or progress", request.Status)
	case strings.TrimSpace(text) == "":
		return "", errors.New("text is empty; say what there is to report")
	case status == "done" && a.Kind == reviewer && a.Duty != store.Free:
		return "", errors.New("a review ends with the tool verdict")
	}
	var caveat string
	if status == "done" && a.Branch != "" {
		if dirty, _ := a.git(a.Worktree).Uncommitted(ctx); dirty {
			caveat = "The worktree has uncommitted changes, which are not on the branch."
		}
	}
	answer, more := "Recorded.", status == "done" && a.hasUnreadTask(ctx)
	err := a.act(func(l *ledger, m *store.Member) error {
		l.log(eventReport, m.Name, "%s: %s", status, text)
		m.Report, m.Since, m.Alarms = status+": "+ends(text, 1000), l.now, 0
		subject := l.reportOnBoard(m, status, text)
		if status == "progress" {
			return nil
		}
		if m.Duty = store.Free; status == "blocked" {
			m.Duty = store.Blocked
		} else if more {
			m.Duty = store.Tasked
		}
		l.post(m.Name, l.head, "%s", paragraphs(fmt.Sprintf("%s reports %s%s:\n%s", signature(m), status, subject, text), caveat))
		answer = strings.TrimSpace("The report is on its way. " + caveat)
		return nil
	})
	return answer, err
}

// hasUnreadTask reports whether a helper's latest task has yet to reach it, so that this report is on an earlier one.
func (a Agent) hasUnreadTask(ctx context.Context) bool {
	var mail []store.Message
	if a.Kind != helper || a.read(a.Group, func(l *ledger) error { mail = l.mailFor(&a.Member); return nil }) != nil {
		return false
	}
	latest := slices.IndexFunc(mail, func(message store.Message) bool { return message.Text == a.Brief })
	if latest < 0 || mail[latest].Handed.IsZero() {
		return latest >= 0
	}
	sessions, _ := a.sessions(ctx, &a.Member) // only a cancelled call fails
	holder, _ := holderOf(sessions, &a.Member, mail[latest])
	return holder == ""
}

// reportOnBoard puts a report on its task, and returns the words that name that task.
func (l *ledger) reportOnBoard(m *store.Member, status, text string) string {
	if m.Task == 0 {
		return ""
	}
	note := strings.ToUpper(status[:1]) + status[1:] + ": " + text
	if m.Kind == planner && status == "done" {
		note = planHeading + text
	}
	l.annotate(m.Task, m.Name, note)
	if task := l.taskOf(m); task != nil && task.Rounds < maxRounds {
		working := task.Status == store.InProgress || task.Status == store.Stuck && m.Duty == store.Blocked
		if working && status == "done" {
			task.Status = store.InReview
		} else if working && status == "blocked" {
			task.Status = store.Stuck
		}
		l.saveTask(task)
	}
	return fmt.Sprintf(" on task %d", m.Task)
}
