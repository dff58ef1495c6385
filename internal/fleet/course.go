package fleet

import (
	"context"
	"fmt"

	"skein/internal/catalog"
	"skein/internal/core"
)

// Course is what choosing a session does.
type Course int

// The courses.
const (
	Alone   Course = iota // resume it like any other
	Visit                 // it is running in its group: go to its pane
	Regroup               // it is the head's of a stopped group: resume that
	Rejoin                // it is a delegate's of a running group: bring it back there
	// Offer is for a delegate's of a stopped orchestration. Ask whether to resume the group, or the conversation Alone.
	Offer
)

// CourseFor says what choosing a session does. Continue follows every course but Alone.
func (f Fleet) CourseFor(ctx context.Context, s *catalog.Session) Course {
	l, m := f.memberOf(s)
	if m == nil {
		return Alone
	}
	switch running := f.running(ctx, l); {
	case running && l.alive(m):
		return Visit
	case m == l.head:
		return Regroup
	case guarded(m) && m.Worktree == "":
		return Alone
	case running:
		return Rejoin
	case l.orchestrated():
		return Offer
	}
	return Alone
}

// CourseWith is CourseFor, given the person's choices. A group settles its members' folders and permissions.
func (f Fleet) CourseWith(ctx context.Context, s *catalog.Session, choices core.LaunchOptions) (Course, error) {
	course := f.CourseFor(ctx, s)
	if course == Alone || choices.Force {
		return Alone, nil
	} else if choices.Dir != "" || choices.Permissions != 0 {
		return course, fmt.Errorf("the group %s settles the folder and permissions of %s; to resume it without the group, add --alone", s.Membership.Group, s.ShortID)
	}
	return course, nil
}

// Continue brings a member's session back in its group, and first the group if that is stopped. It returns the member's pane.
func (f Fleet) Continue(ctx context.Context, s *catalog.Session, options ResumeOptions) (opened Opened, err error) {
	l, m := f.memberOf(s)
	if m == nil {
		return opened, fmt.Errorf("%s is in no group", s.ShortID)
	}
	if running := f.running(ctx, l); !running && m == l.head {
		return f.Resume(ctx, l.ID, options)
	} else if !running {
		if opened, err = f.Resume(ctx, l.ID, ResumeOptions{}); err != nil {
			return opened, err
		}
	}
	back := false
	err = f.change(l.ID, func(l *ledger) error {
		m := l.member(m.Member)
		if back = !l.alive(m); back {
			if err := l.readmit(person, m); err != nil {
				return err
			}
		}
		if options.Prompt != "" {
			l.post(person, m, "%s", options.Prompt)
		}
		return nil
	})
	if err == nil && back {
		_, err = f.reopen(ctx, l.ID, m.Member, core.LaunchOptions{Args: options.Args})
	}
	if err != nil {
		return opened, err
	}
	own, err := f.paneOf(ctx, l.ID, m.Member)
	own.Warnings = opened.Warnings
	return own, err
}
