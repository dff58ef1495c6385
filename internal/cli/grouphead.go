package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skein/internal/config"
	"skein/internal/fleet"
	"skein/internal/harness/all"
)

// headCommand completes a command that starts a group.
func (a *app) headCommand(orchestrate bool, cmd *cobra.Command) *cobra.Command {
	var launching launchOptions
	var manager string
	options := fleet.StartOptions{Orchestrate: orchestrate}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		args, launching.Args = splitAtDash(cmd, args)
		options.LaunchOptions = launching.LaunchOptions
		if options.Harness, err = all.Find(args[0]); err != nil {
			return err
		}
		if options.Manager, err = findOptional(manager); err != nil {
			return err
		}
		if options.Settings, err = a.groupSettings(cmd.Flags(), launching); err != nil {
			return err
		}
		opened, err := a.fleet().Start(cmd.Context(), options)
		if err != nil {
			return err
		}
		return a.showGroupPane(cmd.Context(), opened, opened.Group, launching)
	}
	freshFlags(cmd, &launching, &options.Name)
	flags := cmd.Flags()
	flags.Lookup("permissions").Usage = "the widest `LEVEL` of any agent: read-only, ask, edit or all (default: helpers ask)"
	flags.BoolVar(&launching.json, "json", false, "like --detach, and describe the group in JSON")
	defaults := config.DefaultGroup()
	guardrailFlags(flags, &defaults, orchestrate)
	if orchestrate {
		flags.StringVar(&manager, "manager", "", "also open a manager on `HARNESS`, to talk about the project")
		completeFlag(cmd, "manager", all.Names()...)
	}
	return cmd
}

func guardrailFlags(flags *pflag.FlagSet, s *config.Group, orchestrate bool) {
	flags.IntVar(&s.MaxAgents, "max-agents", s.MaxAgents, "refuse a spawn past `N` running agents")
	flags.Float64Var(&s.IdleKill, "idle-kill", s.IdleKill, "end an agent that has had no task for `MINUTES`; 0 is off")
	flags.IntVar(&s.MaxSpawnsPerHour, "max-spawns-per-hour", s.MaxSpawnsPerHour, "refuse more than `N` spawns an hour; 0 is unlimited")
	flags.Float64Var(&s.Watchdog, "watchdog", s.Watchdog, "nudge, then flag, an agent that is silent mid-task for `MINUTES`; 0 is off")
	if orchestrate {
		flags.StringVar(&s.Test, "test", s.Test, "merge only if the shell command `COMMAND` passes")
		flags.Float64Var(&s.TestTimeout, "test-timeout", s.TestTimeout, "fail tests that run for more than `MINUTES`; 0 is off")
	}
}

// groupSettings lays the flags that were given over the person's config.
func (a *app) groupSettings(given *pflag.FlagSet, launching launchOptions) (config.Group, error) {
	loaded, err := config.Load(a.options.Env)
	settings, over := loaded.Group, pflag.NewFlagSet("", pflag.ContinueOnError)
	guardrailFlags(over, &settings, true)
	given.Visit(func(flag *pflag.Flag) { _ = over.Set(flag.Name, flag.Value.String()) }) // the others are no settings
	if launching.Permissions != 0 {
		settings.Permissions = launching.Permissions
	}
	return settings, err
}
