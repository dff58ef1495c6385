//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

// The orchestrator is Claude Code, its workers are pi and Codex, and its reviewer is pi. Each step's
// script reaches the orchestrator as a person's message, and the others' scripts through its tools.
func TestOrchestrationFinishesAfterTmuxIsKilled(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Write(".config/skein/config.toml", `unrestricted = ["pi"]`)
	type args = map[string]any
	script := func(lines ...string) string { return strings.Join(lines, "\n") }
	skein := func(words ...string) string { return l.Output(l.Repo, append([]string{"skein"}, words...)...) }
	direct := func(tool string, arguments args) { skein("group", "answer", mockmodel.Use(tool, arguments)) }
	work := func(cli lab.CLI, command, report string) string {
		return script(cli.Shell(command+" && git add -A && git commit -qm work"), mockmodel.Use("report", args{"status": "done", "text": report}))
	}
	verdict := func(verdict, text string) string {
		return mockmodel.Use("verdict", args{"verdict": verdict, "text": text})
	}
	orchestratorHears := func(text string) {
		t.Helper()
		l.Model.Wait(func(r mockmodel.Request) bool {
			return strings.Contains(strings.Join(r.Tools, " "), "add_task") && mockmodel.Told(text)(r)
		})
	}
	defer func() {
		if t.Failed() {
			t.Log(skein("group", "log"))
		}
	}()

	start := l.Git(l.Repo, "rev-parse", "HEAD")
	id := skein("group", "start", "claude", "--detach", "--permissions", "edit", "--test", "grep -q apples README.md", "--prompt", script(
		"Stock the shop.",
		mockmodel.Use("add_task", args{"title": "Apples"}),
		mockmodel.Use("add_task", args{"title": "Pears"}),
		mockmodel.Use("spawn_agent", args{"name": "ann", "harness": "pi", "task_id": 1, "task": work(lab.Pi, "echo aples >README.md", "first try")}),
		mockmodel.Use("spawn_agent", args{"name": "bob", "harness": "codex", "task_id": 2, "task": work(lab.Codex, "echo pears >README.md", "pears are in")}),
	))
	orchestratorHears("ann (branch skein/ann) reports done on task 1")
	fix := "Mind the spelling.\n" + work(lab.Pi, "echo apples >README.md", "second try")
	direct("spawn_agent", args{"name": "rex", "harness": "pi", "role": "reviewer", "task_id": 1, "task": verdict("reject", fix)})
	orchestratorHears("reports done on task 1:\nsecond try")
	direct("send_prompt", args{"agent": "rex", "task_id": 1, "text": verdict("approve", "good")})
	orchestratorHears("Task 1 is merged")
	orchestratorHears("bob (branch skein/bob) reports done on task 2")
	direct("send_prompt", args{"agent": "rex", "task_id": 2, "text": verdict("approve", "good")})
	orchestratorHears("Task 2 was not merged: it conflicts in README.md")

	board, history := skein("group", "board"), skein("group", "log")
	l.Tmux("kill-server")
	if resumed := skein("group", "resume", id, "--detach"); resumed != id || skein("group", "board") != board {
		t.Fatalf("%s came back as %s, and its board\n%s\nas\n%s", id, resumed, board, skein("group", "board"))
	}
	orchestratorHears("- bob (branch skein/bob), worker on codex, task 2, at work")
	l.Model.Wait(func(r mockmodel.Request) bool { // on his own session
		return r.Has(mockmodel.User, "Your group was restarted") && r.Has(mockmodel.User, "Merge conflict in README.md") && r.Has(mockmodel.User, "echo pears")
	})
	integration := "skein/integration-" + id
	direct("send_prompt", args{"agent": "bob", "text": work(lab.Codex, fmt.Sprintf("git merge %s; echo apples >README.md; echo pears >>README.md", integration), "resolved")})
	orchestratorHears("reports done on task 2:\nresolved")
	direct("send_prompt", args{"agent": "rex", "task_id": 2, "text": verdict("approve", "good")})
	orchestratorHears("Task 2 is merged")

	if got := l.Git(l.Repo, "show", integration+":README.md"); got != "apples\npears" || l.Git(l.Repo, "rev-parse", "HEAD") != start {
		t.Errorf("the integration branch has %q, or the person's has moved", got)
	}
	after := skein("group", "log")
	if !strings.HasPrefix(after, history) || strings.Count(after, "\tverdict\t") != 4 || strings.Count(after, ": merged into") != 2 {
		t.Error("the history is not whole")
	}
	if board := skein("group", "board"); strings.Count(board, "\tdone\t") != 2 || !strings.Contains(skein("group", "board", "--task", "1"), "Mind the spelling") {
		t.Errorf("the board is:\n%s", board)
	}
}

// Claude Code adds a message to the running turn if that has a step left, and otherwise begins a turn with it.
func TestAMessageInTheMiddleOfATurnReachesTheModelOnce(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	step := func(results int) mockmodel.Match {
		return func(r mockmodel.Request) bool { return mockmodel.Prompted("Begin")(r) && len(r.Results()) == results }
	}
	call, answer := l.Model.Hold(step(0)), l.Model.Hold(step(2))
	l.Output(l.Repo, "skein", "group", "start", "claude", "--detach", "--permissions", "edit", "--prompt", "Begin\n"+mockmodel.Use("list_tasks", struct{}{}))
	g := &team{l, t, &lab.Agent{Pane: l.Panes()[0], CLI: lab.Claude}}
	queue := func(word, script string) {
		l.Output(l.Repo, "skein", "group", "answer", word+"\n"+script)
		l.Until("Claude Code to queue "+word, func() bool { return l.Run(l.Home, "grep", "-rq", "enqueue.*"+word, ".claude/projects").Status == 0 })
	}

	l.Model.Wait(step(0))
	queue("zebra", mockmodel.Use("add_task", map[string]string{"title": "Stripes"}))
	if log := l.Output(l.Repo, "skein", "group", "log"); strings.Contains(log, "delivered") {
		t.Errorf("a message that is only queued counts as delivered:\n%s", log)
	}
	call()
	if next := l.Model.Wait(step(1)); !next.Has(mockmodel.Aside, "zebra") {
		t.Fatalf("the turn's next request lacks the message: %v", next)
	}

	l.Model.Wait(step(2))
	queue("okapi", "")
	answer()
	l.Model.Wait(mockmodel.Prompted("okapi"))
	g.awaitLogged("delivered", 2)
	g.expectOnce("zebra")
	g.expectOnce("okapi")
}

// Claude Code and Gemini each have a mode of their own for read-only, which must still let a planner report.
// Gemini also hands its servers variables that would crash a Gemini that they start.
func TestReadOnlyPlannerReportsUnasked(t *testing.T) {
	lab.Each(t, []lab.CLI{lab.Claude, lab.Gemini}, func(_ *testing.T, l *lab.Lab, cli lab.CLI) {
		report := mockmodel.Use("report", map[string]string{"status": "done", "text": "first the tests"})
		l.Output(l.Repo, "skein", "group", "start", cli.Program, "--detach", "--prompt",
			"Plan it.\n"+mockmodel.Use("spawn_agent", map[string]string{"role": "planner", "task": report}))
		l.Until("the plan to be on the board", func() bool {
			return strings.Contains(l.Output(l.Repo, "skein", "group", "board"), "Plan: first the tests")
		})
	})
}
