package fleet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skein/internal/fleet"
	"skein/internal/store"
)

// review has a task reviewed, by a new reviewer the first time.
func (a *agent) review(task int) *agent {
	a.t.Helper()
	if slices.ContainsFunc(a.members(), func(m store.Member) bool { return m.Name == "judge" }) {
		a.call("send_prompt", args{"agent": "judge", "task_id": task, "text": "review it"})
		return a.agent("judge")
	}
	return a.born("spawn_agent", args{"name": "judge", "role": "reviewer", "task_id": task, "task": "review it"})
}

func (a *agent) rule(verdict string) string {
	return a.call("verdict", args{"verdict": verdict, "text": "because of " + verdict})
}

func (r *rig) integration() string { return *r.group().Integration }

func TestWorkPassesReviewTestsAndConflicts(t *testing.T) {
	r, head := startOrchestrator(t, "--test", "if test -e broken; then echo the suite is red; exit 1; fi")
	start := r.Git(r.Repo, "rev-parse", "HEAD")
	one, two := head.spawn("one"), head.spawn("two")
	head.isRefused("no commit to review", "spawn_agent", args{"role": "reviewer", "task_id": 1, "task": "x"})
	one.commit("README.md", "one\n")
	one.done("ready")
	head.isRefused("approved its latest commit", "update_task", args{"task_id": 1, "status": "ready"})
	head.isRefused("not merged", "update_task", args{"task_id": 1, "status": "done"})
	judge := head.review(1)
	if r.Git(judge.Worktree, "rev-parse", "HEAD") != r.Git(one.Worktree, "rev-parse", "HEAD") || r.Git(judge.Worktree, "branch", "--show-current") != "" {
		t.Error("the reviewer has no detached checkout of the commit")
	}
	head.isRefused("cannot be forked while judge", "fork_agent", args{"agent": "one"})
	head.isRefused("cannot be forked", "fork_agent", args{"agent": "orchestrator"})
	one.isRefused("not a tool of the role worker", "verdict", args{"verdict": "approve", "text": ""})
	judge.rule("approve")
	head.hears("Task 1 is merged")
	judge.isRefused("no review under way", "verdict", args{"verdict": "reject", "text": "again"})

	two.commit("README.md", "two\n")
	head.review(2).rule("approve")
	two.hears("CONFLICT (content): Merge conflict in README.md")
	r.Run(two.Worktree, "git", "merge", r.integration())
	r.Write(filepath.Join(two.Worktree, "broken"), "")
	two.commit("README.md", "one\ntwo\n")
	head.review(2).rule("approve")
	two.hears("the suite is red")
	if got := r.Git(r.Repo, "show", r.integration()+":README.md"); got != "one" {
		t.Fatalf("failing work was merged: %q", got)
	}
	r.must(os.Remove(filepath.Join(two.Worktree, "broken")))
	two.commit("more.txt", "")
	head.review(2).rule("approve")
	r.awaitDone(2)

	if r.Git(r.Repo, "rev-parse", "HEAD") != start || strings.Contains(r.Git(r.Repo, "worktree", "list"), "scratch") {
		t.Error("the person's branch moved, or a scratch worktree is left")
	}
	r.want(r.skein("group", "diff"), "+one\n+two")
	r.skein("group", "land")
	r.want(r.Read(filepath.Join(r.Repo, "README.md")), "one\ntwo")
}

func TestVerdictGoesStaleWithTheNextCommit(t *testing.T) {
	r, head := startOrchestrator(t, "--test", "touch ~/testing; until test -e ~/go; do sleep 0.05; done")
	worker := head.spawn("one")
	worker.commit("a", "1")
	judge := head.review(1)
	worker.commit("a", "2")
	r.want(judge.rule("approve"), "stale")
	if task := r.task(1); task.Status != store.InReview || *task.Verdict != "stale" {
		t.Fatalf("after a commit during the review: %+v", task)
	}

	head.review(1).rule("approve")
	r.Until("the tests to run", func() bool { return r.Exists("testing") })
	r.want(head.call("merge_queue", nil), `"id":1`)
	worker.commit("a", "3")
	r.Write("go", "")
	head.hears("Task 1 was not merged. The verdict is stale")
	if r.Git(r.Repo, "rev-parse", r.integration()) != r.Git(r.Repo, "rev-parse", "HEAD") || r.task(1).Status != store.InReview {
		t.Errorf("after a commit during the merge: %+v", r.task(1))
	}
}

func TestThreeFailedRoundsWaitForAPerson(t *testing.T) {
	r, head := startOrchestrator(t)
	worker := head.spawn("one")
	for round := range 3 {
		worker.commit("a", fmt.Sprint(round))
		head.review(1).rule("reject")
	}
	head.hears("now waits for the person")
	worker.hears("because of reject")
	if task := r.task(1); task.Status != store.Stuck || !task.NeedsYou || !r.group().NeedsYou {
		t.Fatalf("the task is %+v", task)
	}
	head.isRefused("waits for the person", "send_prompt", args{"agent": "judge", "task_id": 1, "text": "again"})
	head.isRefused("waits for the person", "update_task", args{"task_id": 1, "status": "queued"})
	head.isRefused("waits for the person", "update_task", args{"task_id": 1, "drop": true})
	r.want(r.Run(r.Repo, "SKEIN_AGENT="+head.Identity, "skein", "group", "unblock", "1").Stderr, "only a person")

	r.skein("group", "unblock", "1", "it is good enough")
	head.hears("it is good enough")
	head.review(1).rule("approve")
	r.awaitDone(1)
}

func TestKillInTheMiddleOfAMerge(t *testing.T) {
	for _, victim := range []string{"supervisor", "everything"} {
		t.Run(victim, func(t *testing.T) {
			r, head := startOrchestrator(t, "--test", "test -e ~/second || { touch ~/second; export STRAY=1; exec sleep 600; }")
			head.spawn("one").commit("a", "1")
			head.review(1).rule("approve")
			r.Until("the tests to run", func() bool { return len(r.Processes("STRAY=1")) > 0 })
			if victim == "supervisor" {
				r.killSupervisor()
			} else {
				r.Reboot()
				r.skein("group", "resume", "--detach")
			}
			r.awaitDone(1)
			merges := r.Git(r.Repo, "log", "--merges", "--format=%s", r.integration())
			if merges != "Merge task 1: the task of one" || strings.Contains(r.Git(r.Repo, "worktree", "list"), "scratch") || len(r.Processes("STRAY=1")) > 0 {
				t.Errorf("merges: %q; worktrees:\n%s", merges, r.Git(r.Repo, "worktree", "list"))
			}
		})
	}
}

func TestMergeThatWasNotRecordedIsNotRepeated(t *testing.T) {
	r, head := startOrchestrator(t, "--test", "exec sleep 600")
	head.spawn("one").commit("a", "1")
	head.review(1).rule("approve")
	r.Reboot()
	r.Git(r.Repo, "branch", "-f", r.integration(), "skein/one") // as if the kill had come just after the branch moved
	r.skein("group", "resume", "--detach")
	r.awaitDone(1)
}

func TestQueueMovesNoBranchThatAPersonHasCheckedOut(t *testing.T) {
	r, head := startOrchestrator(t)
	head.spawn("one").commit("a", "1")
	r.Git(r.Repo, "checkout", "-q", r.integration())
	head.review(1).rule("approve")
	head.hears("moves no branch under a person")
	r.Git(r.Repo, "checkout", "-q", "main")
	head.call("update_task", args{"task_id": 1, "status": "ready"})
	r.awaitDone(1)
}

func TestBoardPlansRolesAndQuestions(t *testing.T) {
	r := newRig(t)
	r.Write(".config/skein/config.toml", "[roles.architect]\nkind = 'planner'\npersona = 'Think in layers.'\nmodel = 'big'\n")
	r, head := r.start("group", "start", "claude", "--permissions", "edit", "--manager", "claude", "--model", "vast")
	if head.Model != "vast" {
		t.Errorf("the orchestrator's model is %q", head.Model)
	}
	head.call("add_task", args{"title": "second"})
	head.call("add_task", args{"title": "first", "detail": "in detail", "before": 1})
	var board []fleet.Task
	if r.SkeinJSON(&board, "group", "board", r.id); len(board) != 2 || *board[0].Title != "first" || board[0].Status != store.Queued {
		t.Fatalf("the board is %+v", board)
	}

	planner := head.born("spawn_agent", args{"role": "architect", "task_id": 2, "task": "plan it"})
	r.want(r.Read(fmt.Sprintf(".local/share/skein/launches/%d/briefing.md", planner.Launch)), "You are a planner", "Think in layers.")
	if planner.Permissions.String() != "read-only" || planner.Model != "big" || planner.Name != "architect-1" {
		t.Errorf("the planner is %+v", planner.Member)
	}
	planner.hears("in detail")
	head.isRefused("cannot be forked while", "fork_agent", args{"agent": planner.Name})
	planner.done("layer by layer")
	if fork := head.born("fork_agent", args{"agent": planner.Name}); fork.Role != "architect" || fork.Permissions != planner.Permissions {
		t.Errorf("its fork is %+v", fork.Member)
	}
	worker := head.born("spawn_agent", args{"task_id": 2, "task": "build it"})
	worker.hears("Plan: layer by layer")
	worker.call("report", args{"status": "progress", "text": "one layer"})
	r.want(r.skein("group", "board", "--task", "2"), "in progress · worker-1 · skein/worker-1", "Plan: layer by layer", "Progress: one layer")

	manager := r.agent("manager")
	if got := manager.offered(); !slices.Equal(got, []string{"list_tasks", "tell_orchestrator"}) {
		t.Errorf("the manager is offered %v", got)
	}
	r.want(manager.call("list_tasks", nil), `"title":"first"`)
	manager.call("tell_orchestrator", args{"text": "hurry up"})
	head.hears("hurry up")
	r.skein("group", "manager", r.id, "--detach", "--prompt", "how far are we")
	manager.hears("how far are we")
	r.refuses("cannot be forked", "fork", head.Session.ID)

	head.call("ask_human", args{"question": "which colour?"})
	r.want(r.skein("agents", "--status")+r.skein("agents"), "1 needs you", "which colour?")
	r.Until("the border to ask", func() bool { return strings.Contains(head.Format("#{@skein_badge}"), "needs you") })
	head.enter("blue", "")
	head.enter("/compact", "")
	head.hears("Your conversation was compacted")
	r.want(head.heard(), "- worker-1 (branch skein/worker-1), worker on claude-code, task 2, at work")
	r.Until("the question to be settled", func() bool { return !r.group().NeedsYou })
}
