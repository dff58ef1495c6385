package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"skein/internal/demo"
	"skein/internal/tui"
)

var errNoTerminal = errors.New("the browser needs a terminal; in a script, use skein list, search or agents")

func queryFlag(cmd *cobra.Command, query *string) {
	cmd.Flags().StringVarP(query, "query", "q", "", "open the browser with `WORDS` typed")
}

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
	return a.InIsTerminal && a.OutIsTerminal && a.options.Env.Get("TERM") != "dumb"
}

func (a *app) browseToResume(cmd *cobra.Command, query string, options launchOptions) error {
	if options.json || options.detach || !a.canBrowse() && (!options.print || !a.ErrIsTerminal) {
		return errors.New("REF is missing; usage: " + strings.Replace(cmd.UseLine(), "[REF]", "REF", 1))
	}
	return a.browse(cmd.Context(), tui.Options{Query: query, Launch: options.LaunchOptions, Alone: options.alone, Print: options.print})
}

func (a *app) browse(ctx context.Context, options tui.Options) error {
	if !a.canBrowse() && !options.Print {
		return errNoTerminal
	}
	env := a.options.Env
	if _, err := a.options.Hosts(); err != nil {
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

func (a *app) demoCommand() *cobra.Command {
	options := tui.Options{Demo: true}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the browser on a small made-up sample",
		Long:  "Open the browser on made-up sessions in a temporary folder, which is removed afterwards.\nIt reads none of your sessions and starts no agent.",
		Args:  needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !a.canBrowse() {
				return errNoTerminal
			}
			home, err := os.MkdirTemp("", "skein-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(home)                                         //nolint:errcheck // it is in the temporary folder
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP) // a closed terminal must not leave the folder behind
			defer stop()
			options.Core.View = a.options.View
			if options.Core.Env, err = demo.Write(ctx, home); err != nil {
				return err
			}
			if err = a.browse(ctx, options); errors.Is(err, context.Canceled) && ctx.Err() == nil {
				return nil // there was nothing to choose
			}
			return err
		},
	}
	queryFlag(cmd, &options.Query)
	return cmd
}
