package cli

import "github.com/spf13/cobra"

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
		Args:          noSuchCommand,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.browseByDefault(a.hostFlags(root))
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetFlagErrorFunc(a.explainFlagError)
	root.SetHelpFunc(a.printHelp)
	root.SetHelpCommand(helpCommand())
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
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
	root.AddCommand(a.remoteCommand(), a.superviseCommand(), versionCommand())
	root.SetHelpCommandGroupID("care")
	root.SetCompletionCommandGroupID("care")
	addCompletion(root)
	return root
}

func addGroup(root *cobra.Command, id, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	for _, command := range commands {
		command.GroupID = id
		root.AddCommand(command)
	}
}
