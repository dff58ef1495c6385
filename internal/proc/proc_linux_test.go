package proc

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestRootsProcessIsForeignToAUser(t *testing.T) {
	if (Process{PID: os.Getpid()}).Foreign() {
		t.Error("the test's own process is foreign")
	}
	var first unix.Stat_t
	if unix.Stat("/proc/1", &first) != nil || first.Uid != 0 || os.Geteuid() == 0 {
		t.Skip("this needs an ordinary user who can see a process of root's")
	}
	if !(Process{PID: 1}).Foreign() {
		t.Error("root's process is not foreign")
	}
}
