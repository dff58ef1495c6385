package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/fleet"
	"skein/internal/harness/all"
	"skein/internal/safetext"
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

// withGroupFlag completes a command whose arguments are not its group.
func (a *app) withGroupFlag(cmd *cobra.Command, run func(group string, args []string) error) *cobra.Command {
	named := cmd.Flags().StringP("group", "g", "", "act on `GROUP` instead of this repository's")
	completeWith(cmd, "group", func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return a.completeGroup(cmd, nil, typed)
	})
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

func (a *app) fleet() fleet.Fleet { return fleet.New(a.options) }

func (a *app) groups(ctx context.Context) ([]fleet.Group, error) {
	c, err := a.open()
	if err != nil {
		return nil, err
	}
	return a.fleet().Groups(ctx, c)
}

func (a *app) group(ctx context.Context, id string) (fleet.Group, error) {
	c, err := a.open()
	if err != nil {
		return fleet.Group{}, err
	}
	return a.fleet().Describe(ctx, c, id)
}

func groupState(g fleet.Group) term.Cell {
	reason, _, _ := strings.Cut(orEmpty(g.Reason), ":")
	switch {
	case g.State == fleet.Running && g.NeedsYou:
		return term.Cell{Text: reason + ", needs you", Colour: term.Highlight}
	case g.State == fleet.Running:
		return term.Cell{Text: reason, Colour: term.Green}
	case g.State == fleet.Resumable:
		return term.Cell{Text: "Resumable"}
	}
	return term.Cell{Text: reason, Colour: term.Red}
}

// showGroupPane takes the person to a pane of a group or, if they stay, prints id and says where it is.
func (a *app) showGroupPane(ctx context.Context, opened fleet.Opened, id string, launching launchOptions) error {
	a.warnAll(opened.Warnings)
	a.listFormer(opened)
	a.close() // it knows nothing of what has just opened
	c, err := a.open()
	if err != nil {
		return err
	}
	if launching.json {
		group, err := a.fleet().Describe(ctx, c, opened.Group)
		if err != nil {
			return err
		}
		return a.JSON(struct {
			fleet.Group
			Pane string `json:"pane"`
		}{group, opened.Pane.ID})
	}
	if !launching.detach && (c.Tmux().Inside() || a.onTerminal()) {
		if err := a.fleet().Show(ctx, opened.Pane); err != nil {
			return err
		}
	}
	if id != "" {
		fmt.Fprintln(a.Out, id)
	}
	a.Hint("%s of the group %s is in pane %s (%s:%d).", opened.Label, opened.Group, opened.Pane.ID, opened.Pane.Session, opened.Pane.WindowIndex)
	a.hintAttach(opened.Pane.ID)
	return nil
}

func (a *app) listFormer(opened fleet.Opened) {
	if len(opened.Former) > 0 {
		a.Hint("Its former helpers come back when it sends one a prompt, or you resume one:")
	}
	for _, d := range opened.Former {
		a.Hint("  %s  %s  %s", orEmpty(d.Name), orEmpty(d.Branch), a.path(orEmpty(d.Worktree)))
	}
}

// reopenFlags adds the flags of a command that opens a pane of a group that exists.
func reopenFlags(cmd *cobra.Command, options *launchOptions) {
	cmd.Annotations = map[string]string{passesArgs: "yes"}
	cmd.Flags().StringVar(&options.Prompt, "prompt", "", "send it `TEXT`")
	cmd.Flags().BoolVar(&options.detach, "detach", false, "open it in tmux and return")
	cmd.Flags().BoolVar(&options.json, "json", false, "like --detach, and describe the group in JSON")
}

// programOf spells a stored harness name as listings do.
func programOf(name string) string {
	if h, err := all.Find(name); err == nil {
		return h.Info().Program
	}
	return safetext.Line(name)
}
