package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/peer"
	"skein/internal/tui"
)

var errNoTerminal = errors.New("the browser needs a terminal; in a script, use skein list, search or agents")

// browseByDefault makes skein alone open the browser, or list sessions where there is no terminal.
func (a *app) browseByDefault(root *cobra.Command) {
	var options tui.Options
	var notes string
	queryFlag(root, &options.Query)
	flags := root.Flags()
	flags.BoolVar(&options.Agents, "agents", false, "open the browser on the Agents tab")
	flags.StringVar(&notes, "notes", "", "open only the notes of the session `REF`")
	completeWith(root, "notes", a.offerRefs)
	flags.BoolVar(&options.Popup, "popup", false, "close the browser once a pane has the focus")
	flags.BoolVar(&options.Print, "print", false, "have the browser print the chosen command instead of running it")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !a.canBrowse() && options.Query == "" && notes == "" && !options.Agents && !options.Popup && !options.Print {
			return a.runList(cmd.Context(), listOptions{limit: a.defaultLimit()})
		}
		if notes != "" {
			c, err := a.open()
			if err != nil {
				return err
			}
			if options.Notes, err = c.ResolveKey(cmd.Context(), notes); err != nil {
				return err
			}
			a.EndProgress()
			a.close()
		}
		return a.browse(cmd.Context(), options)
	}
}

func (a *app) canBrowse() bool {
	return a.onTerminal() && a.options.Env.Get("TERM") != "dumb"
}

func (a *app) browse(ctx context.Context, options tui.Options) error {
	if !a.canBrowse() && !options.Print {
		return errNoTerminal
	}
	env := a.options.Env
	if _, err := peer.Hosts(a.options); err != nil {
		return err
	}
	if !options.Demo {
		options.Core = a.options
		options.Popup = options.Popup || env.Get("TMUX") != "" && env.Get("TMUX_PANE") == ""
	}
	command, err := tui.Run(ctx, env, options)
	if command != "" {
		fmt.Fprintln(a.Out, command)
	}
	return err
}
