package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) groupUnblockCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "unblock TASK [ADVICE]", Short: "Let a task go on after three failed reviews", Args: needsMore("TASK", "[ADVICE]")}
	return a.withGroupFlag(cmd, func(group string, args []string) error {
		task, err := strconv.Atoi(args[0])
		if err != nil {
			return fmt.Errorf("%q is not the id of a task; skein group board shows them", args[0])
		}
		if err = a.fleet().Unblock(group, task, strings.Join(args[1:], " ")); err == nil {
			a.Hint("Task %d is queued again, with new rounds of review.", task)
		}
		return err
	})
}
