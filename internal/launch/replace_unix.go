//go:build unix

package launch

import (
	"fmt"
	"os"
	"syscall"

	"skein/internal/harness"
)

func replace(path string, command harness.Command, env []string) error {
	if err := os.Chdir(command.Dir); err != nil {
		return err
	}
	return fmt.Errorf("run %s: %w", path, syscall.Exec(path, command.Argv, env))
}
