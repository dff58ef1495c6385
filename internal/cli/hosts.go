package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skein/internal/config"
	"skein/internal/launch"
	"skein/internal/peer"
)

// hostFlags adds the flags that bring in other machines.
func (a *app) hostFlags(cmd *cobra.Command) *cobra.Command {
	choice := &a.options.HostChoice
	cmd.Flags().StringArrayVar(&choice.Names, "host", nil, "include the sessions on `NAME`, over ssh; repeatable")
	cmd.Flags().BoolVar(&choice.All, "all-hosts", false, "include the sessions on every host in config.toml")
	completeWith(cmd, "host", func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		settings, _ := config.Load(a.options.Env) // the command itself reports a mistake
		return settings.Hosts, cobra.ShellCompDirectiveNoFileComp
	})
	return cmd
}

// abroad carries out a command line on the host that has its session.
type abroad func(cmd *cobra.Command, host peer.Host, args []string) error

// orAbroad lets a command that takes a REF find it on another machine, and run there.
func (a *app) orAbroad(cmd *cobra.Command, there abroad) *cobra.Command {
	here := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		own, passed := args, []string(nil)
		if cmd.Annotations[passesArgs] != "" {
			own, passed = splitAtDash(cmd, args)
		}
		if !a.options.HostChoice.IsSet() || len(own) == 0 {
			return here(cmd, args)
		}
		found, warnings, err := peer.Locate(cmd.Context(), a.options, own[0], a.open)
		if a.warnAll(warnings); err != nil {
			return err
		} else if found == nil {
			return here(cmd, args)
		}
		line := []string{cmd.Name(), found.Ref}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Changed && flag.Name != "host" && flag.Name != "all-hosts" {
				line = append(line, "--"+flag.Name+"="+flag.Value.String())
			}
		})
		if len(passed) > 0 {
			line = append(append(line, "--"), passed...)
		}
		return there(cmd, found.Host, line)
	}
	return a.hostFlags(cmd)
}

// printAbroad shows a host's output as if it were this machine's.
func (a *app) printAbroad(cmd *cobra.Command, host peer.Host, args []string) error {
	screen := peer.Screen{Colour: bool(a.Style)}
	if a.OutIsTerminal {
		screen.Width = a.Width
	}
	var warnings []string
	defer func() { a.warnAll(warnings) }()
	write := func(ctx context.Context, out io.Writer) (err error) {
		warnings, err = host.Print(ctx, out, screen, args...)
		return err
	}
	if cmd.Flags().Lookup("follow") == nil || isOn(cmd, "follow") || isOn(cmd, "json") {
		return write(cmd.Context(), a.Out)
	}
	return a.Pager(a.options.Env).Show(cmd.Context(), 0, write)
}

// resumeAbroad hands the terminal to ssh.
func (a *app) resumeAbroad(cmd *cobra.Command, host peer.Host, args []string) error {
	if isOn(cmd, "detach") {
		err := a.printAbroad(cmd, host, args)
		if err == nil {
			a.Hint("Opened in tmux on %s. See it with: ssh -t %[1]s tmux attach", host.Name)
		}
		return err
	}
	for _, local := range []string{"--print=true", "--json=true"} {
		if i := slices.Index(args, local); i >= 0 && !slices.Contains(args[:i], "--") {
			args = slices.Delete(args, i, i+1)
		}
	}
	command := host.Open(args...)
	if isOn(cmd, "json") {
		return a.printCommand(command, true)
	} else if isOn(cmd, "print") {
		command.Dir = ""
		return a.printCommand(command, false)
	}
	a.close() // nothing runs after the process is replaced
	return launch.Replace(a.options.Env, command)
}

func isOn(cmd *cobra.Command, flag string) bool {
	on, _ := cmd.Flags().GetBool(flag) // a flag that the command lacks is off
	return on
}
