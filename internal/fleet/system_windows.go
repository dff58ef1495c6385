package fleet

import (
	"errors"
	"os"
	"syscall"
)

func ownSession() *syscall.SysProcAttr { return nil }

func killGroup(int) {}

func listen(string) (*os.File, error) { return nil, errors.New("a group needs tmux; use WSL") }

func knock(string, string) bool { return false }
