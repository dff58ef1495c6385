package fleet_test

import (
	"os"
	"strings"
	"testing"

	"skein/internal/fleet"
	"skein/internal/lab/standin"
	"skein/internal/store"
)

func TestResumeBringsTheGroupBackWhole(t *testing.T) {
	r, head := startOrchestrator(t)
	busy, finished, killed := head.spawn("busy"), head.spawn("finished"), head.spawn("killed")
	head.call("kill_agent", args{"agent": "killed"})
	head.enter("/dialog", "waiting")
	finished.done("never delivered")
	board, log := r.skein("group", "board"), r.log()
	r.Tmux("kill-server")

	if id := r.skein("group", "resume", "--detach"); id != r.id {
		t.Fatalf("resumed %q", id)
	}
	head.hears("Your roster:\n- busy (branch skein/busy), worker on claude-code, task 1, at work\n- finished")
	busy.hears("restarted while you were at work on task 1")
	r.want(head.heard(), "never delivered")
	if r.skein("group", "board") != board || !strings.HasPrefix(r.log(), log) || strings.Contains(head.heard(), "exited") || len(r.Panes()) != 3 {
		t.Errorf("the history is now:\n%s", r.log())
	}
	for _, old := range []*agent{head, busy, finished} {
		if now := r.agent(old.Name); now.Session != old.Session || now.Worktree != old.Worktree || len(old.offered()) > 0 || len(now.offered()) == 0 {
			t.Errorf("%+v came back as %+v", old.Member, now.Member)
		}
	}
	head.isRefused("no longer valid", "add_task", args{"title": "from the past"})
	busy.isRefused("no longer valid", "report", args{"status": "done", "text": "from the past"})

	r.skein("resume", killed.Session.ID, "--detach")
	r.agent("killed").done("I rejoined")
	head.hears("I rejoined")
}

func (r *rig) wantState(state fleet.State, says string) {
	r.t.Helper()
	listed := r.try("group", "list")
	if r.want(listed.Stdout+listed.Stderr, says); r.group().State != state {
		r.t.Fatalf("the group is %+v", r.group())
	}
}

func TestReasonRunningNow(t *testing.T) {
	r, head := startOrchestrator(t)
	r.wantState(fleet.Running, "Running now")
	r.Tmux("break-pane", "-d", "-s", head.ID, "-t", r.Open(r.Home, "sleep", "600").Format("#{session_id}:"))
	result := r.try("group", "resume")
	if r.want(result.Stderr, "Running now", "pane "+head.ID+" (lab1:"); r.member("orchestrator").Identity != head.Identity {
		t.Error("a running orchestrator was replaced")
	}
	r.refuses("Running now", "group", "resume", "--fresh")
	r.refuses("is running", "group", "forget", r.id, "--yes")
}

func TestReasonSessionNotYetIdentified(t *testing.T) {
	r := newRig(t)
	r.id = r.skein("group", "start", "claude", "--detach")
	head := r.agent("orchestrator")
	head.call("add_task", args{"title": "kept"})
	r.Reboot()
	r.wantState(fleet.Unidentified, "Session not yet identified")
	r.refuses("--fresh", "group", "resume")
	r.skein("group", "resume", "--fresh", "--detach")
	r.want(r.agent("orchestrator").call("list_tasks", nil), "kept")
}

func TestReasonSessionNoLongerInTheStore(t *testing.T) {
	r, head := startOrchestrator(t)
	head.spawn("one").done("finished")
	r.Until("the report to be confirmed", func() bool { return strings.Count(r.log(), "\tdelivered\t") == 2 })
	r.Reboot()
	r.must(os.Remove(head.transcript()))
	r.wantState(fleet.SessionGone, "Recorded session is no longer in the Claude Code store")
	r.refuses("--fresh", "group", "resume")
	r.skein("group", "resume", "--fresh", "--detach")
	fresh := r.agent("orchestrator")
	fresh.hears("You take over")
	if r.want(fresh.heard(), `The goal: "the goal"`, "- one (branch skein/one)"); fresh.Session == head.Session || r.member("one").State != store.Live {
		t.Errorf("the roster is %+v", r.members())
	}
}

func TestReasonRecordCouldNotBeRead(t *testing.T) {
	sound, _ := startOrchestrator(t)
	r, head := sound.start("group", "start", "claude")
	head.call("add_task", args{"title": "kept"})
	history := r.Path(".local/share/skein/groups/" + r.id + "/history")
	for says, damage := range map[string]func(*store.Group){
		"is cut short":             func(*store.Group) { r.must(os.Truncate(history, 300)) },
		"its settings are damaged": func(g *store.Group) { g.Settings = "{" },
		"is gone":                  func(g *store.Group) { g.Dir += "-moved" },
	} {
		r.Reboot()
		r.must(r.database().Update(func(tx *store.Tx) error {
			g, _ := tx.Group(r.id)
			damage(g)
			return tx.SaveGroup(g)
		}))
		r.wantState(fleet.Unreadable, "This group's record could not be read")
		r.refuses(says, "group", "resume", r.id)
		sound.wantState(fleet.Resumable, "Resumable")
		r.skein("group", "repair", r.id)
		r.skein("group", "resume", r.id, "--detach")
		r.want(r.agent("orchestrator").call("list_tasks", nil), "kept")
	}
	if r.want(r.log(), "bytes of the history were lost here"); !strings.HasPrefix(r.skein("group", "list"), r.id) {
		t.Error("the running group is not listed first")
	}
	r.Reboot()
	r.skein("group", "forget", r.id, "--yes")
	if listed := r.skein("group", "list"); strings.Contains(listed, r.id) || !strings.Contains(listed, sound.id) || r.Exists(history) {
		t.Errorf("after forgetting one: %s", listed)
	}
}

func TestHistoryDropsWhatWasNeverCommitted(t *testing.T) {
	r, head := startOrchestrator(t)
	path := ".local/share/skein/groups/" + r.id + "/history"
	r.Write(path, r.Read(path)+strings.Repeat("a transaction that was killed\n", 99))
	before := r.log()
	head.call("add_task", args{"title": "next"})
	if after := r.log(); strings.Contains(before+after, "killed") || r.skein("group", "log", "-n", "1") != after[strings.LastIndex(after, "\n")+1:] {
		t.Errorf("the history is:\n%s", after)
	}
}

func TestChoosingAMembersSession(t *testing.T) {
	r, head := startOrchestrator(t)
	worker := head.spawn("one")
	worker.hears("the task of one")
	r.Reboot()
	r.refuses("--alone", "resume", worker.Session.ID)
	alone := r.Open(r.Home, "skein", "resume", worker.Session.ID)
	alone.WaitFor("Resume the [g]roup")
	alone.Type("c\n")
	alone.WaitFor("❯")
	if strings.Contains(r.Read("/proc/"+alone.Format("#{pane_pid}")+"/cmdline"), "mcp") || r.group().State != fleet.Resumable {
		t.Error("the conversation came back with its group")
	}
	r.Reboot()
	r.skein("resume", head.Session.ID, "--detach")
	r.agent("one").done("together again")
	head.hears("together again")
}

func TestListAndSearchSplitOnMembership(t *testing.T) {
	r, head := startOrchestrator(t)
	worker := head.spawn("lead") // a name is no role
	worker.hears("the task")
	_, lead := r.start("lead", "claude")
	helper := lead.spawn("helper")
	helper.hears("the task")
	everyone := []*agent{head, worker, lead, helper}
	for flags, want := range map[string][]*agent{
		"": everyone, "--mine": {lead}, "--orchestration": {head}, "--delegates": {worker, helper}, "--orchestration --delegates": {head, worker, helper},
	} {
		for _, command := range []string{"list", "search the"} {
			result := r.try(strings.Fields(command + " " + flags)...)
			for _, a := range want {
				r.want(result.Stdout, a.Session.ID)
			}
			hidden := []string{"", "1 session hidden", "2 sessions hidden", "3 sessions hidden"}[len(everyone)-len(want)]
			if r.want(result.Stderr, hidden); strings.Count(result.Stdout, "\n") != len(want) || hidden == "" && result.Stderr != "" {
				t.Errorf("%s %s: %v", command, flags, result)
			}
		}
	}
	r.want(r.try("search", "goal", "--mine").Stderr, "1 session hidden")
}

func TestMailWaitsForTheToolsOfEachLaunch(t *testing.T) {
	r, _ := startOrchestrator(t)
	r.Reboot()
	r.Env[standin.SlowTools] = "1"
	r.skein("group", "resume", "--detach")
	back := r.agent("orchestrator")
	r.Until("the roster to be held", func() bool { return strings.Contains(r.member("orchestrator").Held, "tools are still loading") })
	if strings.Contains(back.heard(), "Your roster") {
		t.Fatal("the roster began a turn without tools")
	}
	back.enter("/tools", "")
	back.hears("Your roster")
}
