package fleet_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"skein/internal/store"
)

func TestMaxAgentsHoldsUnderConcurrentSpawns(t *testing.T) {
	r, lead := startLead(t, "--max-agents", "3")
	var spawned atomic.Int32
	var calls sync.WaitGroup
	for _, caller := range []*agent{lead, r.agent("lead")} { // two processes
		for range 4 {
			calls.Go(func() {
				if text, ok := caller.attempt("spawn_agent", args{"name": "same", "task": "x"}); ok {
					spawned.Add(1)
				} else if !strings.Contains(text, "limit of 3 agents") {
					t.Error(text)
				}
			})
		}
	}
	calls.Wait()
	if worktrees := strings.Count(r.Git(r.Repo, "worktree", "list"), "skein/same"); spawned.Load() != 3 || len(r.Panes()) != 4 || worktrees != 3 {
		t.Errorf("%d spawned, %d panes, %d worktrees", spawned.Load(), len(r.Panes()), worktrees)
	}
}

func TestSpawnsPerHour(t *testing.T) {
	_, lead := startLead(t, "--max-spawns-per-hour", "2")
	lead.call("kill_agent", args{"agent": lead.spawn("one").Name})
	lead.call("send_prompt", args{"agent": "one", "text": "coming back counts too"})
	lead.isRefused("2 spawns an hour", "spawn_agent", args{"task": "x"})
}

func TestSpawnWithoutAWorktreeFailsAndCostsNothing(t *testing.T) {
	r, lead := startLead(t, "--max-agents", "1", "--max-spawns-per-hour", "1")
	r.Git(r.Repo, "branch", "skein") // no branch can be named skein/…
	lead.isRefused("no worktree could be made", "spawn_agent", args{"task": "x"})
	if len(r.Panes()) != 1 || len(r.members()) != 1 {
		t.Errorf("it left %+v", r.members())
	}
	r.Git(r.Repo, "branch", "-d", "skein")
	lead.spawn("one")
}

func TestIdleKillSparesWhoeverHasATaskOrWaitsOnAPerson(t *testing.T) {
	r, lead := startLead(t, "--idle-kill", "0.02")
	busy, asking, blocked, idle := lead.spawn("busy"), lead.spawn("asking"), lead.spawn("blocked"), lead.spawn("idle")
	asking.enter("/dialog", "waiting")
	asking.done("finished")
	blocked.call("report", args{"status": "blocked", "text": "need a key"})
	r.logs("blocked: need a key")
	idle.done("finished")
	idle.awaitClosed()
	r.logs("idle-kill: idle")
	if !busy.open() || !asking.open() || !blocked.open() || !lead.open() {
		t.Fatalf("another was ended:\n%s", r.log())
	}
	asking.enter("/rest", "")
	asking.awaitClosed()
}

func TestWatchdogNudgesOnceThenFlags(t *testing.T) {
	r, lead := startLead(t, "--watchdog", "0.03")
	asking := lead.spawn("asking")
	asking.enter("/dialog", "waiting")
	asking.call("report", args{"status": "progress", "text": "from here on, the clock runs"})
	before := strings.Count(r.log(), "watchdog: asking")
	silent := lead.spawn("silent")
	lead.hears("silent (branch skein/silent) has been silent")
	silent.hears("You have been silent")
	if log := r.log(); strings.Count(log, "watchdog: silent") != 2 || strings.Count(log, "watchdog: asking") != before || strings.Count(silent.heard(), "You have been silent") != 1 {
		t.Errorf("the history is:\n%s", log)
	}
}

func TestCrashIsReportedForTheHelper(t *testing.T) {
	r, lead := startLead(t)
	crashing, leaving := lead.spawn("crashing"), lead.spawn("leaving")
	leaving.done("finished")
	leaving.enter("/exit", "")
	r.logs("exit\tleaving")
	crashing.Crash()
	lead.hears("crashing (branch skein/crashing) exited without reporting")
	if strings.Contains(lead.heard(), "skein/leaving) exited") || r.member("crashing").State != store.Ended {
		t.Errorf("the lead heard:\n%s", lead.heard())
	}
}

func TestReportOnOneTaskLeavesTheNextOwed(t *testing.T) {
	_, lead := startLead(t)
	helper := lead.spawn("one")
	helper.enter("/dialog", "waiting")
	lead.call("send_prompt", args{"agent": "one", "text": "a second task"})
	helper.done("the first")
	helper.Crash()
	lead.hears("exited without reporting")
}

func TestMailIsHeldInOrderAndOutlivesItsSupervisor(t *testing.T) {
	r, lead := startLead(t)
	helper := lead.spawn("one")
	lead.enter("/dialog", "waiting")
	for i := range 3 {
		helper.done(fmt.Sprint("report ", i))
	}
	r.Until("the reason to show", func() bool { return strings.Contains(r.skein("agents"), "3 messages held: ") })
	r.killSupervisor()
	lead.enter("/rest", "idle")
	lead.hears("report 2")
	heard := lead.heard()
	if strings.Count(heard, "reports done") != 3 || strings.Index(heard, "report 0") > strings.Index(heard, "report 1") {
		t.Errorf("the lead heard:\n%s", heard)
	}
	r.Until("one supervisor and no held mail", func() bool { return len(r.supervisors()) == 1 && !strings.Contains(r.skein("agents"), "held") })
}

func TestMessageIsSentAgainOnlyIfTheTranscriptLacksIt(t *testing.T) {
	r, lead := startLead(t)
	helper := lead.spawn("one")
	lead.enter("/deaf", "deaf true")
	helper.done("lost once")
	r.logs("to lead, by channel")
	r.must(r.database().Update(func(tx *store.Tx) error { // as if it had been at rest for half a minute
		mail, err := tx.Mail(r.id)
		for _, message := range mail {
			message.Patience = 0
			r.must(tx.SaveMessage(&message))
		}
		return err
	}))
	lead.hears("lost once")
	helper.done("the next")
	lead.hears("the next")
	if strings.Count(lead.heard(), "lost once") != 1 || strings.Count(r.log(), "to lead, by channel") != 3 {
		t.Errorf("the history is:\n%s", r.log())
	}
}
