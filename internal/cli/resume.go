package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/launch"
	"skein/internal/session"
)

// passesArgs marks a command whose arguments after "--" go to the harness.
const passesArgs = "passes-args"

type launchOptions struct {
	core.LaunchOptions
	print, json bool
}

func (a *app) resumeCommand() *cobra.Command {
	var options launchOptions
	cmd := &cobra.Command{
		Use:               "resume REF [-- ARGS]",
		Short:             "Continue a session in its own CLI and folder",
		Example:           "  skein resume 3f9a\n  skein resume 'webhook retries' --prompt 'run the tests'\n  skein resume . -- --model opus",
		Args:              needs("REF"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			args, options.Args = splitAtDash(cmd, args)
			c, ref, err := a.resolve(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if ref.Entry != "" {
				return fmt.Errorf("resume takes a whole session; leave out %q", ":"+ref.Entry)
			}
			plan, err := c.PlanResume(ref.Session, options.LaunchOptions)
			if err != nil {
				return err
			}
			return a.launch(plan, options)
		},
	}
	launchFlags(cmd, &options)
	cmd.Flags().BoolVar(&options.Force, "force", false, "resume even if the session is running")
	cmd.Flags().BoolVar(&options.print, "print", false, "print the command instead of running it")
	cmd.Flags().BoolVar(&options.json, "json", false, "like --print, as JSON")
	return cmd
}

// launchFlags adds the flags of every command that starts a harness.
func launchFlags(cmd *cobra.Command, options *launchOptions) {
	cmd.Annotations = map[string]string{passesArgs: "yes"}
	flags := cmd.Flags()
	flags.StringVar(&options.Dir, "dir", "", "run in `DIR` instead of the session's folder")
	flags.StringVar(&options.Prompt, "prompt", "", "send `TEXT` as the next prompt")
	flags.Var(&options.Permissions, "permissions", "read-only, ask, edit or all (default: as the session had)")
	completeFlag(cmd, "permissions", session.PermissionNames()...)
	_ = cmd.MarkFlagDirname("dir") // fails only for an unknown flag
}

func splitAtDash(cmd *cobra.Command, args []string) (own, passed []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

func (a *app) launch(plan core.Plan, options launchOptions) error {
	a.warnAll(plan.Warnings)
	switch {
	case options.json:
		return a.JSON(core.CommandAsJSON(plan.Command))
	case options.print:
		_, err := fmt.Fprintln(a.Out, launch.ShellLine(plan.Command))
		return err
	}
	a.close() // nothing runs after the process is replaced
	return launch.Replace(a.options.Env, plan.Command)
}
