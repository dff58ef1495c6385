package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) groupAnswerCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "answer TEXT", Short: "Answer an orchestrator's question, or send it or a lead a message", Args: needsMore("TEXT")}
	return a.withGroupFlag(cmd, func(group string, args []string) error {
		err := a.fleet().Answer(group, strings.Join(args, " "))
		if err == nil {
			a.Hint("It will be delivered as soon as the group %s can take it.", group)
		}
		return err
	})
}
