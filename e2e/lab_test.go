//go:build e2e

package e2e

import (
	"net"
	"os"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

// When a CLI's version changes, this fails first and tells a fault of the lab from a fault of skein.
func TestLabDrivesEachCLI(t *testing.T) {
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		agent := l.Start(cli, l.Repo)
		release := l.Model.Hold(mockmodel.Prompted("take your time"))
		if request := agent.Submit("take your time"); request.System == "" || request.Model == "" {
			t.Errorf("no system text or model in %v", request)
		}
		agent.WaitFor(cli.Busy)
		release()
		agent.WaitFor("ack: take your time")
		agent.WaitGone(cli.Busy)
		if request := agent.Ask("and again"); !request.Has(mockmodel.Assistant, "ack: take your time") {
			t.Errorf("the second turn lacks the first: %v", request)
		}
		if got := l.Model.Requests(mockmodel.Prompted("take your time")); len(got) != 1 {
			t.Errorf("one prompt made %d requests that are no chores: %v", len(got), got)
		}
		agent.Quit()
	})
}

func TestLabEndsDetachedProcesses(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Open(l.Home, "sh", "-c", "MARK=detached setsid sleep 600 & wait")
	l.Until("the process to start", func() bool { return len(l.Processes("MARK=detached")) == 1 })
	l.Reboot()
	if left, panes := l.Processes(), l.Panes(); len(left)+len(panes) > 0 {
		t.Errorf("processes %v and panes %v are left", left, panes)
	}
}

func TestLabHasOnlyLoopback(t *testing.T) {
	if !lab.Isolated() {
		t.Skip("this system refuses namespaces")
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Errorf("interface %s is up", i.Name)
		}
	}
	if os.Getuid() == 0 {
		t.Error("the tests run as root")
	}
}
