//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"skein/internal/lab"
)

func TestRestoreKeepsLayoutAndFlagsAndLeavesOutWhatWasClosed(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	own := l.OpenSized(200, 50, l.Repo, "sleep", "600")
	l.Tmux("rename-window", "-t", own.ID, "billing")
	inside := func(args ...string) *lab.Pane {
		l.Output(l.Repo, append([]string{"env", "TMUX=" + own.Format("#{socket_path},#{pid},0"), "TMUX_PANE=" + own.ID, "skein"}, args...)...)
		return l.Pane(l.Tmux("display-message", "-p", "-t", "lab1:", "#{pane_id}"))
	}
	prompted := inside("start", "pi", "--name", "prompted", "--model", "mock-2", "--permissions", "read-only",
		"--", "--append-system-prompt", "Mind the okapi.", "--api-key", "hunter2").Agent(lab.Pi)
	prompted.Ask("the word is zebra")
	inside("start", "pi", "--name", "unprompted").Agent(lab.Pi)
	l.Tmux("select-layout", "-t", own.ID, "even-vertical")
	l.Tmux("swap-pane", "-s", prompted.ID, "-t", "lab1:.2")
	closed := startInPane(l, lab.Pi, "--name", "closed")
	ids := map[string]string{}
	for _, agent := range paneAgents(l) {
		ids[agent.Name] = agent.SessionID
	}
	l.Tmux("kill-pane", "-t", closed.ID)
	l.Until("the closed pane's processes to end", func() bool { return len(l.Processes("TMUX_PANE="+closed.ID)) == 0 })
	l.Reboot()

	if refused := l.Skein("restore"); refused.Status != 2 || !strings.Contains(refused.Stderr, "--yes") || !strings.Contains(refused.Stdout, "without --api-key") || len(l.Panes()) > 0 {
		t.Errorf("without a terminal or --yes: %v", refused)
	}
	if stored := l.Run(l.Home, "grep", "-rl", "hunter2", ".local", ".cache").Stdout; stored != "" {
		t.Errorf("the key is stored in %s", stored)
	}
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if result := l.Skein("restore", "--yes"); result.Status != 0 {
				t.Error(result)
			}
		})
	}
	both.Wait()
	agents := paneAgents(l)
	if len(agents) != 2 {
		t.Fatalf("two restores at once opened %+v", agents)
	}
	for _, agent := range agents {
		pane := l.Pane(agent.Pane)
		if place := pane.Format("#{session_name}:#{window_name}:#{window_panes}"); agent.SessionID != ids[agent.Name] || agent.Name == "closed" || place != "lab1:billing:2" {
			t.Errorf("%+v came back in %s; the ids were %v", agent, place, ids)
		}
		if agent.Name != "prompted" {
			continue
		}
		if place := pane.Format("#{pane_index} #{pane_at_bottom} #{pane_at_top} #{pane_width}"); place != "1 1 0 200" {
			t.Errorf("the lower pane came back as %q", place)
		}
		request := pane.Agent(lab.Pi).Ask("what was it")
		if !strings.Contains(request.System, "Mind the okapi.") {
			t.Error("it came back without its arguments")
		}
		if tools, _ := json.Marshal(request.Tools); request.Model != "mock-2" || strings.Contains(string(tools), `"bash"`) || !strings.Contains(string(tools), `"grep"`) {
			t.Errorf("it came back with model %s and tools %s", request.Model, tools)
		}
	}
}

func TestAPaneThatFailsToStartStaysOpen(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Output(l.Repo, "skein", "start", "codex", "--detach", "--", "--no-such-flag")
	pane := l.Panes()[0]
	pane.WaitExit()
	if screen := pane.Screen("-S", "-"); !strings.Contains(screen, "--no-such-flag") || !strings.Contains(pane.Screen(), "codex ended with status 2") || strings.Contains(screen, "skein resume") {
		t.Errorf("the pane shows:\n%s", screen)
	}
	waitForState(t, l, pane.ID, "exited")
}

func TestStartInAWorktreeAndBehindATrustDialog(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	agent := startInPane(l, lab.Pi, "--worktree", "--name", "try sqlite")
	if listed := waitForState(t, l, agent.ID, "idle"); listed.Branch != "skein/try-sqlite" || listed.Cwd == l.Repo {
		t.Errorf("listed as %+v", listed)
	}
	untrusted := l.Mkdir("work/untrusted")
	l.Git(untrusted, "init", "-q")
	var started paneAgent
	l.SkeinJSON(&started, "start", "claude", "--dir", untrusted)
	waitForState(t, l, started.Pane, "needs_you")
	if first := paneAgents(l)[0]; first.Pane != started.Pane || first.Detail != "Trust this folder?" {
		t.Errorf("the most urgent is %+v", first)
	}
}
