package fleet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skein/internal/store"
)

func TestHelperWorksApartAndReports(t *testing.T) {
	r, lead := startLead(t, "--permissions", "edit")
	r.Write(filepath.Join(r.Repo, ".gitignore"), ".env\n")
	r.Write(filepath.Join(r.Repo, ".worktreeinclude"), ".env\n")
	r.Write(filepath.Join(r.Repo, ".env"), "PORT=1\n")
	r.want(lead.call("spawn_agent", args{"name": "tests", "task": "write the tests"}), `"branch":"skein/tests"`, "changes that are not committed")
	helper := r.agent("tests")
	helper.hears("write the tests")
	if strings.HasPrefix(helper.Worktree, r.Repo) || r.Read(filepath.Join(helper.Worktree, ".env")) != "PORT=1\n" || helper.Permissions.String() != "edit" {
		t.Errorf("the helper is %+v", helper.Member)
	}

	helper.call("report", args{"status": "progress", "text": "halfway there"})
	helper.done("all green")
	lead.hears("tests (branch skein/tests) reports done:\nall green")
	if strings.Contains(lead.heard(), "halfway") {
		t.Error("progress was sent to the lead")
	}
	r.want(r.log(), "report\ttests\tprogress: halfway there", "call\tlead\tspawn_agent")
	r.want(lead.call("get_output", args{"agent": "tests"}), "write the tests")
	r.want(lead.call("list_agents", nil), `"state":"idle"`, "done: all green")

	if lead.call("focus_agent", args{"agent": "tests"}); helper.Format("#{pane_active}") != "1" {
		t.Error("the helper has not got the focus")
	}
	lead.call("kill_agent", args{"agent": "tests"})
	helper.awaitClosed()
	helper.isRefused("no longer valid", "report", args{"status": "done", "text": "from the grave"})
	r.want(lead.call("send_prompt", args{"agent": "tests", "text": "one more thing"}), "It is back")
	helper.hears("one more thing")
}

func TestLeadAttachesOutsideTmuxAndTakesTheFocusInside(t *testing.T) {
	r := newRig(t)
	outside := r.Open(r.Repo, "-u", "TMUX", "-u", "TMUX_PANE", "TMUX_TMPDIR="+r.Mkdir("inner"), "skein", "lead", "claude")
	outside.WaitFor(" LEAD ")

	inside := r.Open(r.Repo, "sh", "-c", "skein lead claude; exec sleep 600")
	inside.WaitFor("is in pane")
	if inside.Format("#{window_active}#{session_windows}") != "02" {
		t.Error("the lead's window has not got the focus")
	}
}

func TestLeadNeedsARepositoryAndSaneLimits(t *testing.T) {
	r := newRig(t)
	r.refuses("needs a git repository", "lead", "claude", "--dir", r.Home)
	r.refuses("--max-agents must be at least 1", "lead", "claude", "--max-agents", "0")
	r.refuses("--watchdog must be from 0", "lead", "claude", "--watchdog", "NaN")
	r.Write(".config/skein/config.toml", "[group]\n\nidle_kill = -1\n")
	r.refuses("config.toml:3: idle_kill", "lead", "claude")
	r.Write(".config/skein/config.toml", "[group]\nidle_kill = 7\nmax_agents = 9\n")
	if got := r.skein("group", "list", "--json"); got != "[]" || len(r.Panes()) > 0 {
		t.Fatalf("a refusal left %s", got)
	}
	r, _ = r.start("lead", "claude", "--max-agents", "2")
	if s := r.group().Settings; s.IdleKill != 7 || s.MaxAgents != 2 || s.Watchdog != 10 || s.MaxSpawnsPerHour != 20 {
		t.Errorf("flags over config over defaults gave %+v", s)
	}
}

func TestToolsActOnlyWithinRoleAndGroup(t *testing.T) {
	r, lead := startLead(t)
	helper := lead.spawn("mine")
	if got := helper.offered(); !slices.Equal(got, []string{"report"}) {
		t.Errorf("a helper is offered %v", got)
	}
	if got := lead.offered(); len(got) != 7 || slices.Contains(got, "add_task") || helper.Permissions.String() != "ask" {
		t.Errorf("a lead is offered %v, and its helper may %v", got, helper.Permissions)
	}
	helper.isRefused("not a tool of the role helper", "spawn_agent", args{"task": "x"})
	lead.isRefused("no board, review gate or merge queue", "add_task", args{"title": "x"})
	lead.isRefused("no board, review gate or merge queue", "spawn_agent", args{"task": "x", "role": "reviewer"})
	lead.isRefused("no board, review gate or merge queue", "spawn_agent", args{"task": "x", "role": "planner"})
	lead.isRefused("only they end it", "kill_agent", args{"agent": "lead"})
	lead.isRefused("not the name of a model", "spawn_agent", args{"task": "x", "model": "--dangerously-skip-permissions"})
	if result := r.Run(r.Repo, "SKEIN_AGENT="+helper.Identity, "skein", "group", "land", "mine"); !strings.Contains(result.Stderr, "only a person") {
		t.Errorf("a helper landed its work: %v", result)
	}

	_, other := r.start("lead", "claude")
	other.isRefused("no agents yet", "kill_agent", args{"agent": "mine"})
	if other.Format("#{window_id}") == lead.Format("#{window_id}") || other.Format("#{@skein_badge}") == lead.Format("#{@skein_badge}") {
		t.Error("two leads share a window or a colour")
	}
}

func TestHelperGetsNoWiderPermissionsThanTheGroup(t *testing.T) {
	r := newRig(t)
	r.Write("bin/pi", "#!/bin/sh\nexec sleep 600\n")
	r.must(os.Chmod(r.Path("bin/pi"), 0o700))
	r.Env["PATH"] += ":" + r.Path("bin")
	r, lead := r.start("lead", "claude", "--permissions", "edit")
	lead.isRefused("Only the person can allow it", "spawn_agent", args{"task": "x", "harness": "pi"})
	r.Write(".config/skein/config.toml", `unrestricted = ["pi"]
args.claude = ["--permission-mode", "bypassPermissions", "--verbose", "--dangerously-skip-permissions"]`)
	lead.call("spawn_agent", args{"task": "x", "harness": "pi"})
	helper := lead.spawn("one")
	argv := r.Output(r.Home, "sh", "-c", "cat /proc/$(cat /proc/$0/task/*/children | tr -d ' ')/cmdline", helper.Format("#{pane_pid}"))
	if r.want(argv, "acceptEdits", "--verbose"); strings.Contains(argv, "bypass") || strings.Contains(argv, "dangerously") {
		t.Errorf("config widened a helper: %q", argv)
	}
}

func TestPanesShareAColourAndKeepAUsableSize(t *testing.T) {
	r, lead := startLead(t, "--max-agents", "6")
	r.want(lead.Format("#{T:pane-border-format}"), " LEAD ", "colour39")
	windows := map[string]int{}
	for i := range 6 {
		helper := lead.spawn(fmt.Sprint("h", i))
		r.want(helper.Format("#{T:pane-border-format}"), "↳", "colour39", helper.Name)
		windows[helper.Format("#{window_id}")]++
	}
	for _, pane := range r.Panes() {
		if pane.Format("#{&&:#{e|>=:#{pane_width},60},#{e|>=:#{pane_height},11}}") != "1" {
			t.Errorf("a pane is %s", pane.Format("#{pane_width}x#{pane_height}"))
		}
	}
	if len(windows) != 2 || lead.Format("#{pane_active}#{window_active}#{pane_height}") != "1149" {
		t.Errorf("helpers are in %v, and the lead has %s", windows, lead.Format("focus #{pane_active}#{window_active}, height #{pane_height}"))
	}
}

func TestForks(t *testing.T) {
	r, lead := startLead(t, "--max-agents", "2")
	original := lead.spawn("one")
	original.hears("the task of one")
	original.commit("a.txt", "a")
	fork := lead.born("fork_agent", args{"agent": "one", "task": "try another way"})
	fork.hears("try another way")
	if r.want(fork.heard(), "the task of one"); fork.Kind != "helper" || fork.Worktree == original.Worktree || !r.Exists(filepath.Join(fork.Worktree, "a.txt")) {
		t.Errorf("the fork is %+v", fork.Member)
	}
	lead.isRefused("max-agents", "fork_agent", args{"agent": "one"})
	r.refuses("max-agents", "fork", original.Session.ID, "--detach")

	r.want(lead.call("fork_agent", args{"agent": "lead"}), "standalone")
	if agents := r.skein("agents", "--json"); len(r.members()) != 3 || strings.Count(agents, `"role":null`) != 1 || strings.Count(agents, `"role":"lead"`) != 1 {
		t.Errorf("after a fork of the lead: %s", agents)
	}
}

func TestHelpersEndWithTheirLead(t *testing.T) {
	for _, how := range []string{"quit", "killed pane", "group end"} {
		t.Run(how, func(t *testing.T) {
			r, lead := startLead(t)
			r.Open(r.Home, "sleep", "600") // so that the server lives on
			helper := lead.spawn("one")
			helper.hears("the task of one")
			switch how {
			case "quit":
				lead.enter("/exit", "")
			case "killed pane":
				r.Tmux("kill-pane", "-t", lead.ID)
			default:
				r.refuses("its 1 helper; there is no terminal", "group", "end")
				r.skein("group", "end", "--yes")
				lead.awaitClosed()
			}
			helper.awaitClosed()
			r.Until("the supervisor to go", func() bool { return len(r.supervisors()) == 0 })
			r.Until("the helper to be resumable", func() bool { return r.try("resume", helper.Session.ID, "--print").Status == 0 })
			if got := r.skein("restore", "--json"); got != "[]" || !r.Exists(helper.Worktree) {
				t.Errorf("restore offers %s", got)
			}
		})
	}
}

func TestRestoreBringsBackTheLeadAlone(t *testing.T) {
	r, lead := startLead(t, "--max-agents", "1")
	helper := lead.spawn("one")
	helper.hears("the task of one")
	r.Reboot()
	r.want(r.try("restore", "--yes").Stderr, "former helpers", "skein/one")
	back := r.agent("lead")
	if back.Session != lead.Session || back.Identity == lead.Identity || len(r.Panes()) != 1 || r.member("one").State != store.Ended {
		t.Fatalf("restored %+v", r.members())
	}
	r.skein("resume", helper.Session.ID, "--detach")
	r.agent("one").done("back again")
	back.hears("back again")
	back.isRefused("max-agents", "spawn_agent", args{"task": "x"})
}
