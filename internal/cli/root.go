package cli

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// version is set when a release is built.
var version string

const rootHelp = `skein finds the sessions of Claude Code, Codex, Copilot CLI, OpenCode, pi,
Gemini CLI and OpenSRE, and continues any of them. On a terminal, skein alone
opens the browser.

A REF is [harness:]id[:entry]. The id may be a prefix of 4 or more characters,
or part of a name or title. "." is the session in this tmux pane, else the
latest in this folder.

Exit status: 0 done, 1 nothing found, 2 error or refusal, 130 cancelled.`

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "skein",
		Short:         "Find and continue the sessions of your coding agents",
		Long:          rootHelp,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.browseByDefault(a.hostFlags(root))
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetFlagErrorFunc(explainFlagError)
	hidden := a.options.Env.Get("SKEIN_NO_CONTENT")
	flags := root.PersistentFlags()
	flags.BoolVar(&a.options.View.NoContent, "no-content", hidden != "" && hidden != "0" && hidden != "false", "hide all text from prompts (or set SKEIN_NO_CONTENT=1)")
	flags.BoolVar(&a.options.View.NoRedact, "no-redact", false, "leave secrets readable in this command's output")
	flags.BoolVar(&a.options.NoCache, "no-cache", false, "neither read nor write the cache")

	addGroup(root, "find", "Find:",
		a.hostFlags(a.listCommand()),
		a.hostFlags(a.searchCommand()),
		a.orAbroad(a.showCommand(), a.printAbroad),
		a.orAbroad(a.logCommand(), a.printAbroad),
		a.traceCommand(),
		a.treeCommand(),
	)
	addGroup(root, "continue", "Continue:",
		a.orAbroad(a.resumeCommand(), a.resumeAbroad),
		a.forkCommand(),
		a.carryCommand(),
		a.compactCommand(),
		a.contextCommand(),
		a.editCommand(),
	)
	addGroup(root, "together", "Work together:",
		a.startCommand(),
		a.agentsCommand(),
		a.restoreCommand(),
		a.leadCommand(),
		a.groupCommand(),
	)
	addGroup(root, "care", "Look after:",
		a.keepCommand(),
		a.exportCommand(),
		a.statsCommand(),
		a.nameCommand(),
		a.noteCommand(),
		a.mcpCommand(),
		a.doctorCommand(),
		a.initCommand(),
		a.demoCommand(),
	)
	root.AddCommand(a.paneCommand(), a.hookCommand(), a.keyCommand())
	root.AddCommand(a.remoteCommand(), a.superviseCommand())
	root.SetHelpCommandGroupID("care")
	root.SetCompletionCommandGroupID("care")
	return root
}

func explainFlagError(cmd *cobra.Command, err error) error {
	takesText := slices.ContainsFunc([]string{"TEXT", "NAME", "QUERY", "ADVICE"}, func(word string) bool { return strings.Contains(cmd.Use, word) })
	if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown && takesText {
		return fmt.Errorf("%w; if it is text, put -- before it, or see %s --help", err, cmd.CommandPath())
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

func addGroup(root *cobra.Command, id, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	for _, command := range commands {
		command.GroupID = id
		root.AddCommand(command)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	return version
}

// needs checks a command's arguments, before any "--", against their names. One in brackets is optional.
func needs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if cmd.Annotations[passesArgs] != "" {
			args, _ = splitAtDash(cmd, args)
		}
		if len(args) > len(names) {
			return fmt.Errorf("%q is one argument too many; usage: %s", args[len(names)], cmd.UseLine())
		}
		if len(args) < len(names) && names[len(args)][0] != '[' {
			return fmt.Errorf("%s is missing; usage: %s", names[len(args)], cmd.UseLine())
		}
		return nil
	}
}

func jsonFlag(cmd *cobra.Command, target *bool) {
	cmd.Flags().BoolVar(target, "json", false, "print JSON")
}
