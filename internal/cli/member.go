package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/store"
	"skein/internal/term"
)

// resumeInGroup continues a member's session in its group. It reports false if the session is to be resumed by itself.
func (a *app) resumeInGroup(ctx context.Context, s *catalog.Session, options launchOptions) (bool, error) {
	if options.alone || options.print || options.json {
		return false, nil
	}
	course, err := a.fleet().CourseWith(ctx, s, options.LaunchOptions)
	if course == fleet.Alone || err != nil {
		return err != nil, err
	}
	group := s.Membership.Group
	if course == fleet.Offer {
		if !a.InIsTerminal {
			return true, fmt.Errorf("%s is a %s's of the group %s, which is stopped; bring the group back with skein group resume %[3]s, "+
				"or just this conversation, without group tools, with --alone", s.ShortID, s.Membership.Kind, group)
		}
		question := fmt.Sprintf("Its group, %s, is stopped. Resume the [g]roup, or just the [c]onversation, without group tools? ", group)
		for answer := ""; !strings.HasPrefix(answer, "g"); {
			typed, err := a.Ask(ctx, question)
			if answer = strings.ToLower(typed); err != nil || strings.HasPrefix(answer, "c") {
				return err != nil, err
			}
		}
	}
	opened, err := a.fleet().Continue(ctx, s, fleet.ResumeOptions{Prompt: options.Prompt, Args: options.Args})
	if _, cannot := errors.AsType[*fleet.CannotResumeError](err); cannot {
		return true, fmt.Errorf("%w\nTo resume just this conversation, add --alone", err)
	} else if err != nil {
		return true, err
	}
	return true, a.showGroupPane(ctx, opened, opened.Ref, options)
}

// forkInGroup forks a delegate's session into its running group, and reports false for any other.
func (a *app) forkInGroup(ctx context.Context, ref core.Ref, options deriveOptions) (bool, error) {
	if options.alone {
		return false, nil
	}
	opened, inGroup, err := a.fleet().Fork(ctx, ref, a.forCore(options))
	if !inGroup || err != nil {
		return inGroup, err
	}
	return true, a.showGroupPane(ctx, opened, opened.Ref, options.launchOptions)
}

// regroup restores the head of a group.
func (a *app) regroup(ctx context.Context, lost store.Launch) (core.Opened, error) {
	opened, err := a.fleet().Restore(ctx, lost)
	a.warnAll(opened.Warnings)
	a.listFormer(opened)
	return opened.Opened, err
}

// sayHidden says how many rows --mine, --orchestration and --delegates left out.
func (a *app) sayHidden(hidden int, atLeast bool, shown core.Sides) {
	if hidden == 0 {
		return
	}
	var flags []string
	for i, on := range []bool{shown.Mine, shown.Orchestration, shown.Delegates} {
		if !on {
			flags = append(flags, []string{"--mine", "--orchestration", "--delegates"}[i])
		}
	}
	count := term.Plural(hidden, "session")
	if atLeast {
		count = "At least " + count
	}
	a.Hint("%s hidden; add %s to show them.", count, strings.Join(flags, " and "))
}
