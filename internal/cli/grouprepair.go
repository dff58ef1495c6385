package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) groupRepairCommand() *cobra.Command {
	return a.onGroup(&cobra.Command{Use: "repair [GROUP]", Short: "Make a damaged record whole, keeping all that can be read"}, func(ctx context.Context, group string) error {
		done, err := a.fleet().Repair(ctx, group)
		if err == nil && len(done) == 0 {
			a.Hint("Nothing is wrong with the record of %s.", group)
		} else if err == nil {
			a.hintAll(done)
		}
		return err
	})
}
