package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"skein/internal/catalog"
	"skein/internal/config"
	"skein/internal/core"
)

func (a *app) editCommand() *cobra.Command {
	const ask = "?" // the value of a bare --set
	var set string
	cmd := &cobra.Command{
		Use:               "edit [REF]",
		Short:             "Open a session's folder, or this one, in your editor",
		Example:           "  skein edit 3f9a\n  skein edit --set 'code --new-window'",
		Args:              needs("[REF]"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.open()
			switch {
			case err != nil:
				return err
			case !cmd.Flags().Changed("set"):
				return a.edit(cmd.Context(), c, args)
			case set == ask && len(args) == 0:
				return a.askEditor(cmd.Context(), c)
			case set == ask:
				set = args[0]
			}
			return a.setEditor(c, set)
		},
	}
	cmd.Flags().StringVar(&set, "set", "", "remember `COMMAND` as your editor, and open nothing; alone, it asks")
	cmd.Flags().Lookup("set").NoOptDefVal = ask
	return cmd
}

func (a *app) edit(ctx context.Context, c *core.Core, args []string) error {
	var s *catalog.Session
	if len(args) > 0 {
		_, ref, err := a.resolve(ctx, args[0])
		if s = ref.Session; err != nil {
			return err
		}
	}
	dir, err := c.EditDir(s)
	if err != nil {
		return err
	}
	editor, err := c.Editor()
	if errors.Is(err, core.ErrNoEditor) {
		if err = a.askEditor(ctx, c); err == nil {
			editor, err = c.Editor()
		}
	}
	if err != nil {
		return err
	}
	if editor.Windowed() {
		return editor.Detach(c.Env, dir)
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is the editor's
	process := editor.Command(c.Env, dir)
	process.Stdin, process.Stdout, process.Stderr = a.In, a.Out, a.Err
	return editor.Failure(process.Run())
}

func (a *app) askEditor(ctx context.Context, c *core.Core) error {
	if !a.InIsTerminal {
		return core.ErrNoEditor
	}
	answer, err := a.Ask(ctx, "Which command opens your editor (such as code, zed or nvim)? ")
	if err != nil {
		return err
	}
	return a.setEditor(c, answer)
}

func (a *app) setEditor(c *core.Core, command string) error {
	err := c.SetEditor(command)
	if err == nil {
		a.Hint("The editor is now %s, in %s.", c.Config.Editor, a.path(config.Path(c.Env)))
	}
	return err
}
