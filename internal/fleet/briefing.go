package fleet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"skein/internal/config"
	"skein/internal/store"
)

const leadDuties = `You are the lead of a small group. Your own subagents are off: delegate through skein's MCP tools, whose helpers open in tmux panes that the person can watch.
- spawn_agent starts a helper in its own git worktree, cut from your last commit. It sees neither this conversation nor uncommitted edits, so give it a whole task.
- Reports arrive here as messages. Do not poll or wait for them: go on, or end your turn.
- send_prompt, get_output, list_agents, focus_agent, fork_agent and kill_agent manage helpers.
- A helper's work is on its branch. The person reads it with "skein group diff NAME" and merges it with "skein group land NAME".`

const helperDuties = `You are a helper. Your lead gives you tasks, and a person may watch or steer you.
- Work only in your worktree, and commit your work there.
- Your lead sees nothing that you write here. End every task with skein's MCP tool report: "done" with what you did, or "blocked" with what you need. Use "progress" along the way in a long task.`

const orchestratorDuties = `You orchestrate a project through skein's MCP tools. Your own subagents are off. Do not edit, commit or merge in this checkout, which is the person's.
- Keep the board with add_task, update_task and list_tasks.
- spawn_agent with a task_id gives a task to a worker (own worktree and branch), a reviewer (judges the task's latest commit) or a planner (read-only; its plan becomes a note on the task). send_prompt with a task_id does the same for an agent that you already have.
- When a worker reports done, have its task reviewed. A rejection goes back to the worker. Approved work merges by itself, one task at a time, into the integration branch; see merge_queue. A conflict or failed test goes back to the worker, whose new commit needs a new review. After three rejections a task waits for the person.
- Reports and verdicts arrive here as messages. Do not poll or wait for them: end your turn.
- list_agents, get_output, focus_agent, fork_agent and kill_agent manage agents. ask_human puts a question to the person, who alone lands the integration branch.`

const workerDuties = `You are a worker. An orchestrator gives you tasks, and a person may watch or steer you.
- Work only in your worktree, and commit there: only commits are reviewed and merged. Move no other branch.
- The orchestrator sees nothing that you write here. End every task, and every round of fixes, with skein's MCP tool report: "done" with what you did, or "blocked" with what you need. Use "progress" along the way in a long task.`

const reviewerDuties = `You are a reviewer. Your folder is a detached checkout of the commit under review. Read it and run its tests, but change nothing.
- End each review with skein's MCP tool verdict: approve, or reject with what has to change. Nobody sees what you write here.
- If you cannot review it, call report with "blocked".`

const plannerDuties = `You are a planner. Read the code, change nothing, and work out how your task should be done.
- Hand in the whole plan as the text of skein's MCP tool report, with "done". Nobody sees what you write here.`

const managerDuties = `You are the manager of a project that an orchestrator runs. The person talks to you about it.
- Read the board with skein's MCP tool list_tasks, and pass on the person's wishes with tell_orchestrator. You run no agents and change no files.`

// briefing is a member's standing instructions.
func (l *ledger) briefing(m *store.Member, configured map[string]config.Role) string {
	lines := []string{roleOf(m.Kind).duties}
	if m.Branch != "" {
		lines = append(lines, fmt.Sprintf("Your branch is %s.", m.Branch))
	}
	if l.orchestrated() {
		lines = append(lines, fmt.Sprintf("The integration branch is %s.", l.Integration))
	}
	if m == l.head {
		lines = append(lines, fmt.Sprintf("You can have %d agents at a time.", l.settings.MaxAgents))
		for _, name := range slices.Sorted(maps.Keys(configured)) {
			if _, role, err := l.spawnable(name, configured); err == nil && name != role.Kind && name != worker {
				lines = append(lines, fmt.Sprintf("The person has defined the role %q, a kind of %s.", name, role.Kind))
			}
		}
	}
	if persona := configured[m.Role].Persona; persona != "" && guarded(m) {
		lines = append(lines, persona)
	}
	return strings.Join(lines, "\n")
}

// tellRoster reminds the orchestrator of what it runs.
func (l *ledger) tellRoster(occasion string) {
	lines := []string{occasion + " You orchestrate the group " + l.ID + "."}
	if l.Goal != "" {
		lines = append(lines, fmt.Sprintf("The goal: %q", l.Goal))
	}
	lines = append(lines, "Your roster:")
	empty := len(lines)
	for _, m := range l.members {
		if m != l.head && m.State != store.Ended {
			line := fmt.Sprintf("- %s, %s on %s", signature(m), m.Role, m.Session.Harness)
			if m.Task != 0 {
				line += fmt.Sprintf(", task %d", m.Task)
			}
			lines = append(lines, line+", "+dutyWords(m.Duty))
		}
	}
	if len(lines) == empty {
		lines = append(lines, "- nobody")
	}
	l.post(fromSkein, l.head, "%s\nCall list_tasks for the board, and go on from there.", strings.Join(lines, "\n"))
	l.head.Told = l.now
}

func dutyWords(duty store.Duty) string {
	switch duty {
	case store.Tasked:
		return "at work"
	case store.Blocked:
		return "blocked"
	}
	return "free"
}
