package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"skein/internal/harness"
)

func replace(path string, command harness.Command, env []string) error {
	// npm installs CLIs as batch files, whose arguments cmd.exe reads as syntax.
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".cmd" || extension == ".bat" {
		for _, arg := range command.Argv[1:] {
			if strings.ContainsAny(arg, "\"%&|<>^!\r\n") {
				return fmt.Errorf("%s is a batch file, and cmd.exe would misread the argument %q", path, arg)
			}
		}
	}
	child := exec.Command(path, command.Argv[1:]...)
	child.Dir, child.Env = command.Dir, env
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	return child.Run()
}
