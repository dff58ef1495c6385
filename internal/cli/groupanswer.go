package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) groupAnswerCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "answer TEXT", Short: "Answer an orchestrator's question, or send it a message", Args: needsMore("TEXT")}
	return a.withGroupFlag(cmd, func(group string, args []string) error {
		err := a.fleet().Answer(group, strings.Join(args, " "))
		if err == nil {
			a.Hint("The orchestrator of %s gets it as soon as it can take it.", group)
		}
		return err
	})
}
