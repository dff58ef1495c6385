//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

func TestResumeContinuesTheSameSession(t *testing.T) {
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		id := l.Headless(cli, l.Repo, "the word is zebra")
		before := onlySession(t, l)
		if before.ID != id || before.Harness != cli.Name || before.Cwd != l.Repo || before.Prompts != 1 {
			t.Fatalf("session %s in %s is listed as %+v", id, l.Repo, before)
		}

		agent := l.Open(l.Mkdir("elsewhere"), "skein", "resume", before.ShortID).Agent(cli)
		agent.WaitFor("ack: the word is zebra")
		request := agent.Ask("what was the word")
		if !request.Has(mockmodel.User, "the word is zebra") || !request.Has(mockmodel.Assistant, "ack: the word is zebra") {
			t.Errorf("the model did not get the earlier turn: %v", request)
		}
		if dir := agent.Format("#{pane_current_path}"); dir != l.Repo {
			t.Errorf("resumed in %s, want %s", dir, l.Repo)
		}
		agent.Quit()

		if after := onlySession(t, l); after.ID != id || after.Prompts != 2 || after.State != "resumable" {
			t.Errorf("after a second prompt, session %s is listed as %+v", id, after)
		}
	})
}

func TestResumeDetachedDescribesTheAgent(t *testing.T) {
	l := lab.New(t)
	id := l.Headless(lab.Pi, l.Repo, "the word is zebra")
	var agent struct {
		SessionID string `json:"session_id"`
		Pane      string
	}
	l.SkeinJSON(&agent, "resume", id, "--detach", "--json", "--prompt", "what was the word")
	if agent.SessionID != id || agent.Pane == "" {
		t.Errorf("session %s opened as %+v", id, agent)
	}
	l.Model.Wait(mockmodel.Prompted("what was the word"))
}

func TestResumeRefusesALiveSessionUntilItIsKilled(t *testing.T) {
	lab.Each(t, []lab.CLI{lab.Claude, lab.Codex, lab.Copilot}, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		agent := l.Start(cli, l.Repo)
		agent.Ask("the word is zebra")
		live := waitForSession(l)
		if live.State != "running" {
			t.Errorf("a live session is %s", live.State)
		}
		if result := l.Skein("resume", live.ID); result.Status != 2 || !strings.Contains(result.Stderr, "--force") {
			t.Errorf("want a refusal that names --force, got %v", result)
		}
		agent.Ask("still there") // looking at the locks did not disturb their owner

		agent.Crash()
		if dead := onlySession(t, l); dead.State != "resumable" {
			t.Errorf("after kill -9 the session is %s", dead.State)
		}
		request := l.Open(l.Home, "skein", "resume", live.ID).Agent(cli).Ask("what was the word")
		if !request.Has(mockmodel.User, "the word is zebra") {
			t.Errorf("the model did not get the earlier turn: %v", request)
		}
		if again := onlySession(t, l); again.State != "running" {
			t.Errorf("the resumed session is %s", again.State)
		}
	})
}

func TestResumeStillAsksBeforeACommand(t *testing.T) {
	lab.Each(t, []lab.CLI{lab.Claude, lab.Copilot, lab.Gemini}, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		first := l.Start(cli, l.Repo)
		first.Ask("be careful")
		first.Quit()
		// Left to itself, Claude Code would resume in this mode, which runs touch unasked.
		l.Write(".claude/settings.json", `{"permissions": {"defaultMode": "acceptEdits"}}`)

		agent := l.Open(l.Home, "skein", "resume", onlySession(t, l).ID).Agent(cli)
		agent.Submit("make a file\n" + cli.Shell("touch made"))
		agent.Until("a question or the file", func(screen string) bool {
			return strings.Contains(screen, cli.Approval) || l.Exists(l.Repo+"/made")
		})
		if l.Exists(l.Repo + "/made") {
			t.Error("the command ran unasked")
		}
	})
}

func TestResumeKeepsCodexInItsSandbox(t *testing.T) {
	t.Parallel()
	for sandbox, want := range map[string][]string{"read-only": nil, "workspace-write": {"work/app/inside"}} {
		t.Run(sandbox, func(t *testing.T) {
			t.Parallel()
			l := lab.New(t)
			id := l.Headless(lab.Codex, l.Repo, "be careful", "--sandbox", sandbox)
			const config = ".codex/config.toml"
			l.Write(config, "sandbox_mode = \"danger-full-access\"\n"+l.Read(config))

			agent := l.Open(l.Home, "skein", "resume", id).Agent(lab.Codex)
			agent.Submit("make files\n" + lab.Codex.Shell("touch inside ../outside; echo tried-$((1+1))"))
			l.Model.Wait(mockmodel.Saw(mockmodel.Tool, "tried-2"))
			made := slices.DeleteFunc([]string{"work/app/inside", "work/outside"}, func(path string) bool { return !l.Exists(path) })
			if !slices.Equal(made, want) {
				t.Errorf("the command made %q, want %q", made, want)
			}
		})
	}
}

// Gemini has its prompt typed, in a pane that this terminal then shows. OpenCode takes it in its minimal screen.
func TestResumeWithAPromptSendsItAfterTheHistory(t *testing.T) {
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		id := l.Headless(cli, l.Repo, "the word is zebra")
		pane := l.Open(l.Home, "env", "-u", "TMUX", "skein", "resume", id, "--prompt", "--what was the word")
		pane.WaitFor("ack: --what was the word")
		if request := l.Model.Wait(mockmodel.Prompted("what was the word")); !request.Has(mockmodel.Assistant, "ack: the word is zebra") {
			t.Errorf("the model did not get the earlier turn: %v", request)
		}
	})
}
