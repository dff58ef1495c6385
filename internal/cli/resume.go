package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/tui"
)

func (a *app) resumeCommand() *cobra.Command {
	var options launchOptions
	var query string
	cmd := &cobra.Command{
		Use:               "resume [REF] [flags] [-- ARGS]",
		SuggestFor:        []string{"open", "continue", "attach"},
		Short:             "Continue a session in its own CLI and folder",
		Long:              "Continue a session in its own CLI and folder, with the permissions that it had. Without a REF, choose it in the browser. ARGS go to the CLI.",
		Example:           "  skein resume 3f9a\n  skein resume 'webhook retries' --prompt 'run the tests'\n  skein resume . -- --model opus",
		Args:              needs("[REF]"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			if args, options.Args = splitAtDash(cmd, args); len(args) == 0 {
				return a.browseToResume(cmd, query, options)
			} else if query != "" {
				return errors.New("-q searches in the browser, which opens only without a REF; leave one of them out")
			}
			c, ref, err := a.resolve(cmd.Context(), args[0])
			if err != nil || ref.Entry != "" {
				return a.resumeAnew(cmd.Context(), ref, err, options)
			}
			if inGroup, err := a.resumeInGroup(cmd.Context(), ref.Session, options); inGroup {
				return err
			}
			plan, err := c.PlanResume(ref.Session, options.LaunchOptions)
			if err != nil {
				return err
			}
			return a.launch(cmd.Context(), plan, options)
		},
	}
	launchFlags(cmd, &options)
	queryFlag(cmd, &query)
	cmd.Flags().BoolVar(&options.alone, "alone", false, "resume an agent of a group by itself, without the group or its tools")
	cmd.Flags().BoolVar(&options.Force, "force", false, "resume even if the session is running")
	cmd.Flags().BoolVar(&options.print, "print", false, "print the command instead of running it")
	cmd.Flags().BoolVar(&options.json, "json", false, "like --print, as JSON; with --detach, describe the agent")
	keepApart(cmd, "print", "detach")
	return cmd
}

func (a *app) browseToResume(cmd *cobra.Command, query string, options launchOptions) error {
	if options.json || options.detach || !a.canBrowse() && (!options.print || !a.ErrIsTerminal) {
		return errors.New("REF is missing; usage: " + strings.Replace(cmd.UseLine(), "[REF]", "REF", 1))
	}
	return a.browse(cmd.Context(), tui.Options{Query: query, Launch: options.LaunchOptions, Alone: options.alone, Print: options.print})
}

// resumeAnew handles the two REFs for which resume has to make a session: one
// with an entry, and a fork that was never written. It returns any other failure to resolve.
func (a *app) resumeAnew(ctx context.Context, ref core.Ref, failure error, options launchOptions) error {
	var derived core.Derived
	err, choices := failure, a.forCore(deriveOptions{launchOptions: options})
	if fork, ok := core.Unwritten(failure); ok {
		derived, err = a.opened.Refork(ctx, fork, choices)
	} else if failure == nil {
		derived, err = a.opened.Fork(ctx, ref, choices)
	}
	if err != nil {
		return err
	}
	return a.openDerived(ctx, derived, options)
}

// resumeInGroup continues a member's session in its group. It reports false if the session is to be resumed by itself.
func (a *app) resumeInGroup(ctx context.Context, s *catalog.Session, options launchOptions) (bool, error) {
	if options.alone || options.onlyDescribes() {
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
