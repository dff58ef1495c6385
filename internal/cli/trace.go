package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/reading"
	"skein/internal/trace"
)

func (a *app) traceCommand() *cobra.Command {
	var turn int
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "trace REF",
		Short:             "Explain one turn: its requests, tool calls and why it stopped",
		Long:              "Explain the last turn of a session, or with ID:ENTRY the turn that holds that entry.",
		Example:           "  skein trace .\n  skein trace 3f9a --turn 2\n  skein trace 3f9a --json | jq '.steps[] | select(.status == \"error\")'",
		Args:              needs("REF"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("turn") && turn < 1 {
				return fmt.Errorf("there is no turn %d; they count from 1", turn)
			}
			c, conversation, err := a.read(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			account, err := trace.Explain(c.View, conversation, turn)
			if err != nil {
				return err
			}
			defer a.warnOfDamage(conversation)
			if asJSON {
				return a.JSON(account)
			}
			layout := reading.Layout{Width: a.readingWidth(), Style: a.Style}
			text := string(join(layout.Header(c.View, conversation))) + strings.Join(account.Lines(layout.Width, a.Style), "\n")
			return a.page(cmd.Context(), text+"\n")
		},
	}
	cmd.Flags().IntVar(&turn, "turn", 0, "explain turn `N`, as log numbers them")
	jsonFlag(cmd, &asJSON)
	return cmd
}
