//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

func TestLeadLosesNoReportToAKill(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Write(".claude/settings.json", `{"skipDangerousModePermissionPrompt": true}`)
	first, second := l.Model.Hold(tasked("first")), l.Model.Hold(tasked("second"))
	prompt := "Delegate\n" + spawning("one", lab.Pi, "first", reporting("alpha")) + spawning("two", lab.Claude, "second", reporting("beta"))
	g := startLead(t, l, lab.Claude, prompt, "--permissions", "all")
	l.Model.Wait(tasked("first"))
	l.Model.Wait(tasked("second"))
	g.awaitRest()

	// The report is stored while the lead is busy, and then all that had a hand in it are killed.
	busy := l.Model.Hold(mockmodel.Prompted("Think"))
	g.lead.Submit("Think")
	first()
	g.awaitLogged("done: alpha", 1)
	g.kill("mcp", "TMUX_PANE="+g.helper("one").Pane)
	g.kill("__supervise")
	busy()
	g.expectOnce("reports done:\nalpha")

	g.kill("mcp", "TMUX_PANE="+g.lead.ID)
	g.kill("__supervise")
	second()
	g.expectOnce("reports done:\nbeta")
	g.expectOnce("reports done:\nalpha")
}

func TestLeadIsRestoredAndEndsItsHelpers(t *testing.T) {
	lab.Each(t, []lab.CLI{lab.Claude, lab.Codex}, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		g := startLead(t, l, cli, "The word is zebra\n"+spawning("old", lab.Claude, "wait"), "--permissions", "edit", "--max-agents", "1")
		l.Model.Wait(tasked("wait"))
		g.awaitLogged("delivered", 1)
		g.awaitRest()
		old := g.helper("old")
		l.Reboot()

		if restored := l.Skein("restore", "--yes"); restored.Status != 0 || !strings.Contains(restored.Stdout+restored.Stderr, "skein/old") {
			t.Fatalf("the former helper is not listed: %v", restored)
		}
		panes := l.Panes()
		if len(panes) != 1 {
			t.Fatalf("%d panes came back, not the lead alone", len(panes))
		}
		g.lead = panes[0].Agent(cli)
		g.awaitRest()
		request := g.lead.Submit("Again\n" + spawning("new", lab.Claude, "stay") + spawning("surplus", lab.Claude, "stay"))
		expectEquipped(t, request, "You are the lead")
		if !request.Has(mockmodel.User, "zebra") {
			t.Errorf("the conversation is missing: %v", request)
		}
		l.Model.Wait(mockmodel.Saw(mockmodel.Tool, "max-agents"))
		l.Model.Wait(tasked("stay"))
		g.awaitLogged("delivered", 2)
		helper := g.helper("new")
		g.awaitRest()

		g.lead.Quit()
		l.Until("the helper to end", func() bool { return len(l.Processes("TMUX_PANE="+helper.Pane)) == 0 })
		if !l.Exists(old.CWD) || !l.Exists(helper.CWD) {
			t.Error("a worktree went with its helper")
		}
		if shown := l.Skein("show", helper.Session, "--json"); !strings.Contains(shown.Stdout, `"resumable"`) {
			t.Errorf("the helper cannot be resumed: %v", shown)
		}
	})
}
