package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/term"
)

func (a *app) nameCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:               "name REF NAME",
		SuggestFor:        []string{"rename"},
		Short:             "Give a session a name, which also serves as a REF",
		Example:           "  skein name 3f9a 'webhook retries'\n  skein name 3f9a --clear",
		Args:              needsMore("REF", "[NAME]"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.Join(args[1:], " ")
			if remove == (name != "") {
				return errors.New("give either a NAME or --clear; usage: " + cmd.UseLine())
			}
			c, key, err := a.resolveKey(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if err := c.Rename(cmd.Context(), key, name); err != nil {
				return err
			}
			if others := c.Namesakes(key); len(others) > 0 {
				a.Warn(term.Plural(len(others)+1, "session") + " have this name, so as a REF it is ambiguous; another is " + others[0].ShortID)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&remove, "clear", false, "remove the name")
	return cmd
}
