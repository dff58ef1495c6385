package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/harness/all"
	"skein/internal/term"
)

func (a *app) groupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "group",
		Short: "Start an orchestrator, and look after any group",
		Long: `A group is a lead or an orchestrator, and the agents under it.

GROUP is its id, or the start of it. Left out, it is the group that runs in this
repository, else the latest there.`,
	}
	addGroup(cmd, "run", "Run:",
		a.groupStartCommand(), a.groupResumeCommand(), a.groupFocusCommand(), a.groupManagerCommand(),
		a.groupAnswerCommand(), a.groupUnblockCommand(), a.groupEndCommand())
	addGroup(cmd, "read", "Read:", a.groupListCommand(), a.groupShowCommand(), a.groupBoardCommand(), a.groupLogCommand(), a.groupDiffCommand())
	addGroup(cmd, "finish", "Finish:", a.groupLandCommand(), a.groupCleanCommand(), a.groupRepairCommand(), a.groupForgetCommand())
	return onlyCommands(cmd)
}

// onGroup completes a command whose one argument is an optional GROUP.
func (a *app) onGroup(cmd *cobra.Command, run func(ctx context.Context, group string) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = needs("[GROUP]"), a.completeGroup
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, _ = splitAtDash(cmd, args)
		group, err := a.fleet().Find(cmd.Context(), strings.Join(args, ""))
		if err != nil {
			return err
		}
		return run(cmd.Context(), group)
	}
	return cmd
}

func (a *app) completeGroup(cmd *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	if groups, _ := a.groups(cmd.Context()); len(args) == 0 {
		for _, g := range groups {
			offers = append(offers, cobra.CompletionWithDesc(g.ID, fmt.Sprintf("%s %s in %s", g.State, g.Kind, a.path(g.Dir))))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) groupResumeCommand() *cobra.Command {
	var options fleet.ResumeOptions
	var launching launchOptions
	var cli string
	cmd := &cobra.Command{
		Use: "resume [GROUP] [-- ARGS]", Short: "Bring a group back, with its board, history and waiting messages",
		Annotations: map[string]string{passesArgs: "yes"},
	}
	a.onGroup(cmd, func(ctx context.Context, group string) (err error) {
		if cli != "" && !options.Fresh {
			return fmt.Errorf("a conversation stays on its CLI; add --fresh to start a new one on %s", cli)
		}
		if options.Harness, err = findOptional(cli); err != nil {
			return err
		}
		_, options.Args = splitAtDash(cmd, cmd.Flags().Args())
		opened, err := a.fleet().Resume(ctx, group, options)
		if obstacle, ok := errors.AsType[*fleet.CannotResumeError](err); ok && obstacle.State == fleet.Running && !options.Fresh && options.Prompt == "" {
			a.Hint("%s.", obstacle.Reason)
			opened, err = a.fleet().Head(ctx, group)
		}
		if err != nil {
			return err
		}
		return a.showGroupPane(ctx, opened, group, launching)
	})
	flags := cmd.Flags()
	flags.BoolVar(&options.Fresh, "fresh", false, "start a new conversation, which takes over the board and roster")
	flags.StringVar(&cli, "harness", "", "with --fresh, start it on `HARNESS`")
	flags.StringVar(&options.Prompt, "prompt", "", "send `TEXT` once it is back")
	flags.BoolVar(&launching.detach, "detach", false, "open it in tmux and return")
	flags.BoolVar(&launching.json, "json", false, "like --detach, and describe the group in JSON")
	completeFlag(cmd, "harness", all.Names()...)
	return cmd
}

func (a *app) groupFocusCommand() *cobra.Command {
	return a.onGroup(&cobra.Command{Use: "focus [GROUP]", Short: "Go to a running group's lead or orchestrator"}, func(ctx context.Context, group string) error {
		opened, err := a.fleet().Head(ctx, group)
		if err != nil {
			return err
		}
		return a.showGroupPane(ctx, opened, "", launchOptions{})
	})
}

func (a *app) groupManagerCommand() *cobra.Command {
	var launching launchOptions
	var cli string
	cmd := &cobra.Command{Use: "manager [GROUP]", Short: "Open a pane for talking about an orchestrator's project"}
	cmd.Flags().StringVar(&cli, "harness", "", "run it on `HARNESS` instead of the orchestrator's")
	cmd.Flags().BoolVar(&launching.detach, "detach", false, "open it in tmux and return")
	completeFlag(cmd, "harness", all.Names()...)
	return a.onGroup(cmd, func(ctx context.Context, group string) error {
		h, err := findOptional(cli)
		if err != nil {
			return err
		}
		opened, err := a.fleet().OpenManager(ctx, group, h)
		if err != nil {
			return err
		}
		return a.showGroupPane(ctx, opened, opened.Ref, launching)
	})
}

// withGroupFlag completes a command whose arguments are not its group.
func (a *app) withGroupFlag(cmd *cobra.Command, run func(group string, args []string) error) *cobra.Command {
	named := cmd.Flags().StringP("group", "g", "", "act on `GROUP` instead of this repository's")
	_ = cmd.RegisterFlagCompletionFunc("group", func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return a.completeGroup(cmd, nil, typed)
	}) // fails only for an unknown flag
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		group, err := a.fleet().Find(cmd.Context(), *named)
		if err != nil {
			return err
		}
		return run(group, args)
	}
	return cmd
}

func (a *app) groupAnswerCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "answer TEXT", Short: "Answer an orchestrator's question, or send it a message", Args: needsMore("TEXT")}
	return a.withGroupFlag(cmd, func(group string, args []string) error {
		err := a.fleet().Answer(group, strings.Join(args, " "))
		if err == nil {
			a.Hint("The orchestrator of %s gets it as soon as it can take it.", group)
		}
		return err
	})
}

func (a *app) groupUnblockCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "unblock TASK [ADVICE]", Short: "Let a task go on after three failed reviews", Args: needsMore("TASK", "[ADVICE]")}
	return a.withGroupFlag(cmd, func(group string, args []string) error {
		task, err := strconv.Atoi(args[0])
		if err != nil {
			return fmt.Errorf("%q is not the id of a task; skein group board shows them", args[0])
		}
		if err = a.fleet().Unblock(group, task, strings.Join(args[1:], " ")); err == nil {
			a.Hint("Task %d is queued again, with new rounds of review.", task)
		}
		return err
	})
}

func (a *app) groupEndCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "end [GROUP]", Short: "Close a group's panes; worktrees, branches and sessions stay"}
	yes := cmd.Flags().BoolP("yes", "y", false, "end it without asking")
	return a.onGroup(cmd, func(ctx context.Context, id string) error {
		g, err := a.group(ctx, id)
		if err != nil {
			return err
		} else if g.State != fleet.Running && g.Live() == 0 {
			a.Hint("The group %s is not running.", id)
			return nil
		}
		what := fmt.Sprintf("the %s of %s", g.Kind, id)
		if g.Live() > 0 {
			what += " and its " + term.Plural(g.Live(), g.Noun())
		}
		if err := a.confirm(ctx, *yes, "end "+what); err != nil {
			return err
		}
		if err = a.fleet().End(ctx, id); err == nil {
			a.Hint("Ended %s. Worktrees and branches stay; skein group clean removes those that hold no work.", what)
		}
		return err
	})
}

func (a *app) confirm(ctx context.Context, yes bool, action string) error {
	if yes {
		return nil
	} else if !a.InIsTerminal {
		return fmt.Errorf("this would %s; there is no terminal to ask on, so add --yes", action)
	}
	answer, err := a.Ask(ctx, strings.ToUpper(action[:1])+action[1:]+"? [y/N] ")
	if answer = strings.ToLower(answer); err == nil && answer != "y" && answer != "yes" {
		return context.Canceled
	}
	return err
}

func (a *app) groupRepairCommand() *cobra.Command {
	return a.onGroup(&cobra.Command{Use: "repair [GROUP]", Short: "Make a damaged record whole, keeping all that can be read"}, func(ctx context.Context, group string) error {
		done, err := a.fleet().Repair(ctx, group)
		if err == nil && len(done) == 0 {
			a.Hint("Nothing is wrong with the record of %s.", group)
		} else if err == nil {
			a.hintAll(done)
		}
		return err
	})
}

func (a *app) groupForgetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "forget GROUP", Short: "Delete a stopped group's record; worktrees, branches and sessions stay"}
	yes := cmd.Flags().BoolP("yes", "y", false, "forget it without asking")
	a.onGroup(cmd, func(ctx context.Context, group string) error {
		if err := a.confirm(ctx, *yes, "delete the roster, board and audit history of "+group); err != nil {
			return err
		}
		return a.fleet().Forget(ctx, group)
	})
	cmd.Args = needs("GROUP")
	return cmd
}
