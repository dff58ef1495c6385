//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

// paneAgent is an agent as agents prints it.
type paneAgent struct {
	Name, Harness, State, Detail, Pane, Cwd, Branch string
	SessionID                                       string `json:"session_id"`
}

func paneAgents(l *lab.Lab) (agents []paneAgent) {
	l.SkeinJSON(&agents, "agents")
	return agents
}

// waitForPane polls until the agent of a pane is as wanted.
func waitForPane(t *testing.T, l *lab.Lab, pane, what string, wanted func(paneAgent) bool) (agent paneAgent) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("last listed as %+v", agent)
		}
	}()
	l.Until("the agent in "+pane+" to be "+what, func() bool {
		agents := paneAgents(l)
		i := slices.IndexFunc(agents, func(a paneAgent) bool { return a.Pane == pane })
		agent = append([]paneAgent{{}}, agents...)[i+1]
		return i >= 0 && wanted(agent)
	})
	return agent
}

func waitForState(t *testing.T, l *lab.Lab, pane string, states ...string) paneAgent {
	t.Helper()
	return waitForPane(t, l, pane, strings.Join(states, " or "), func(a paneAgent) bool { return slices.Contains(states, a.State) })
}

// startInPane runs skein start in the lab's repository, and waits until the CLI is ready.
func startInPane(l *lab.Lab, cli lab.CLI, flags ...string) *lab.Agent {
	var started paneAgent
	l.SkeinJSON(&started, append([]string{"start", cli.Program, "--dir", l.Repo}, flags...)...)
	return l.Pane(started.Pane).Agent(cli)
}

// killServer returns once nothing of the lab is left.
func killServer(l *lab.Lab) {
	l.Tmux("kill-server")
	l.Until("the panes' processes to end", func() bool { return len(l.Processes()) == 0 })
}

func border(pane *lab.Pane) string { return strings.TrimSpace(pane.Format("#{E:pane-border-format}")) }

// guardedCommand is a prompt that has a CLI ask before it runs a command.
func guardedCommand(cli lab.CLI) string {
	if cli.Name == lab.Codex.Name {
		return "make it\n" + mockmodel.Use("exec_command", map[string]string{"cmd": "touch made", "sandbox_permissions": "require_escalated", "justification": "to make it"})
	}
	return "make it\n" + cli.Shell("touch made")
}

// A launch is the slow part, so one test takes each CLI through a pane's whole life.
func TestAPaneFromStartToRestore(t *testing.T) {
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		asks, level := cli.Name != lab.Pi.Name, "read-only"
		if asks {
			level = "ask"
		}
		agent := startInPane(l, cli, "--name", "tax #1", "--permissions", level)
		if fresh := waitForState(t, l, agent.ID, "idle"); fresh.Name != "tax #1" || fresh.Harness != cli.Name || fresh.Cwd != l.Repo || fresh.Branch != "main" {
			t.Errorf("a fresh agent is listed as %+v", fresh)
		}

		release := l.Model.Hold(mockmodel.Prompted("the word is zebra"))
		agent.Submit("the word is zebra")
		waitForState(t, l, agent.ID, "working")
		release()
		first := waitForPane(t, l, agent.ID, "finished", func(a paneAgent) bool { return a.State == "finished" && a.Detail == "ack: the word is zebra" })
		if s := onlySession(t, l); s.ID != first.SessionID || s.State != "running" || first.Name != "tax #1" {
			t.Errorf("agent %+v holds session %+v", first, s)
		}

		if asks {
			agent.Submit(guardedCommand(cli))
			waitForState(t, l, agent.ID, "needs_you")
			if status := l.Skein("agents", "--status"); !strings.Contains(status.Stdout, "1 needs you") {
				t.Errorf("the status line gets %v", status)
			}
			agent.Press("Escape")
			waitForState(t, l, agent.ID, "idle", "finished")
		}

		clearSession(t, l, agent, first.SessionID)
		agent.Ask("the word is walrus")
		second := waitForPane(t, l, agent.ID, "on its new session", func(a paneAgent) bool { return a.SessionID != first.SessionID && a.State == "finished" })
		l.Output(l.Home, "skein", "name", second.SessionID, "second life")
		if text := border(agent.Pane); !strings.Contains(text, "second life") {
			t.Errorf("the border says %q", text)
		}

		old := l.Skein("resume", first.SessionID, "--print")
		if (old.Status == 0) == locksAll(cli) || cli.Name == lab.Pi.Name && strings.Contains(old.Stderr, "unknown") {
			t.Errorf("resuming the session that it has left: %v", old)
		}

		l.Tmux("kill-server") // restore must not need its panes to have ended yet
		requests := len(l.Model.Requests(mockmodel.Prompted("walrus")))
		var restored []paneAgent
		if l.SkeinJSON(&restored, "restore", "--yes"); len(restored) != 1 || restored[0].SessionID != second.SessionID {
			t.Fatalf("restored %+v, want only %s", restored, second.SessionID)
		}
		agent = l.Pane(restored[0].Pane).Agent(cli)
		agent.WaitFor("ack: the word is walrus")
		back := waitForState(t, l, agent.ID, "idle")
		if back.SessionID != second.SessionID || back.Name != "second life" || back.Cwd != l.Repo || agent.Format("#{window_name}") != "second life" {
			t.Errorf("it came back as %+v, in window %s", back, agent.Format("#{window_name}"))
		}
		if l.SkeinJSON(&restored, "restore", "--yes"); len(restored) != 0 || len(l.Model.Requests(mockmodel.Prompted("walrus"))) != requests {
			t.Errorf("a second restore opened %+v, or the first sent a prompt", restored)
		}

		agent.Quit()
		agent.WaitFor("skein resume " + cli.Program + ":" + second.SessionID)
		waitForState(t, l, agent.ID, "exited")
		killServer(l)
		if l.SkeinJSON(&restored, "restore"); len(restored) != 0 {
			t.Errorf("an agent that was quit is offered: %+v", restored)
		}
	})
}

// locksAll reports whether a CLI keeps every session that it has had open until it exits.
func locksAll(cli lab.CLI) bool { return cli.Name == lab.Codex.Name || cli.Name == lab.Copilot.Name }

// clearSession has a CLI leave its session, and waits until skein has seen that.
func clearSession(t *testing.T, l *lab.Lab, agent *lab.Agent, old string) {
	t.Helper()
	command := "/new"
	if agent.CLI.Name == lab.Claude.Name || agent.CLI.Name == lab.Gemini.Name {
		command = "/clear"
	}
	agent.Enter(command, func() bool {
		return !strings.Contains(agent.Screen(), "ack: ") && !strings.Contains(agent.Screen(), "make it")
	})
	if agent.CLI.Name == lab.Copilot.Name {
		agent.WaitFor("MCP Servers reloaded") // it would not show a turn that began sooner
	}
	waitForPane(t, l, agent.ID, "cleared", func(a paneAgent) bool { return a.SessionID != old && a.State == "idle" })
}

func TestAgentsStartedByHandAreListedAndRestored(t *testing.T) {
	lab.Each(t, []lab.CLI{lab.Claude, lab.Codex, lab.Pi}, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		shell := l.Open(l.Repo, "bash", "--norc")
		shell.Type(cli.Program + "\n")
		agent := shell.Agent(cli)
		agent.Ask("the word is zebra")
		seen := waitForState(t, l, agent.ID, "finished")
		if id := onlySession(t, l).ID; seen.SessionID != id {
			t.Errorf("session %s is listed as %+v", id, seen)
		}
		if options := l.Tmux("show-options", "-p", "-t", agent.ID); options != "remain-on-exit on" {
			t.Errorf("the person's own pane has the options %q", options)
		}

		l.Reboot()
		asking := l.Open(l.Home, "skein", "restore")
		asking.WaitFor("last seen running")
		asking.WaitFor("Open them?")
		asking.Type("1\n")
		if status := asking.WaitExit(); status != 0 {
			t.Fatalf("restore ended with %d", status)
		}
		if back := paneAgents(l); len(back) != 1 || back[0].SessionID != seen.SessionID {
			t.Errorf("came back as %+v", back)
		}
	})
}
