//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

func TestAForkOpensBesideAndSurvivesBeingClosedUnprompted(t *testing.T) {
	lab.Each(t, []lab.CLI{lab.Claude, lab.Pi}, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		id := l.Headless(cli, l.Repo, "the word is zebra")
		shell := l.Open(l.Home, "sh", "-c", `skein fork "$0" --name aside; exec sleep 600`, id)
		shell.WaitFor("Opened aside")
		fork := l.Panes()[1]
		if window := fork.Format("#{window_id}"); window != shell.Format("#{window_id}") {
			t.Errorf("the fork opened in the window %s", window)
		}
		fork.WaitFor("ack: the word is zebra")
		l.Reboot()
		l.Open(l.Home, "skein", "resume", id, "--prompt", "the parent goes on").WaitFor("ack: the parent goes on")

		agent := l.Open(l.Home, "skein", "resume", "aside").Agent(cli)
		if request := agent.Ask("what was it"); !request.Has(mockmodel.Assistant, "zebra") || request.Has(mockmodel.User, "the parent goes on") {
			t.Errorf("want the history at the branch point: %v", request)
		}
		l.Until("the fork to be stored", func() bool { return l.Skein("search", `"ack: what was it"`).Status == 0 })
		if sessions := listSessions(l); len(sessions) != 2 || sessions[0].ParentID+sessions[1].ParentID != id {
			t.Errorf("want one fork and its parent, got %+v", sessions)
		}
	})
}

// Copilot is the one CLI that keeps its grants in the transcript.
func TestAForkAsksAgainForWhatOneSessionAllowed(t *testing.T) {
	t.Parallel()
	l, cli := lab.New(t), lab.Copilot
	id := l.Headless(cli, l.Repo, "the word is zebra", "--allow-all")
	agent := l.Open(l.Home, "env", "-u", "TMUX", "skein", "fork", id, "--permissions", "ask").Agent(cli)
	agent.Submit("make a file\n" + cli.Shell("touch made"))
	agent.Until("a question or the file", func(screen string) bool {
		return strings.Contains(screen, cli.Approval) || l.Exists(l.Repo+"/made")
	})
	if l.Exists(l.Repo + "/made") {
		t.Error("the command ran unasked")
	}
}
