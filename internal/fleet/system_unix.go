//go:build unix

package fleet

import (
	"errors"
	"os"
	"syscall"
)

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) } // all may have ended

// listen opens a named pipe so that it never reads an end.
func listen(path string) (*os.File, error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}

// knock reports whether a process listens at a pipe, and writes it a message if there is room.
func knock(path, message string) bool {
	pipe, err := syscall.Open(path, syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	_, _ = syscall.Write(pipe, []byte(message)) // a full pipe wakes its reader anyway
	return syscall.Close(pipe) == nil
}
