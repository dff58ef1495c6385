//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

const incidentID = "5c1e9a70-0000-4000-8000-000000000001"

// writeIncident stores an OpenSRE session in its documented format, and returns the file. Its tools
// have names that other CLIs know, with arguments that those do not expect.
func writeIncident(l *lab.Lab) string {
	entries := []string{`"type":"message","role":"user","content":"why is cart slow?"`}
	for i, tool := range []string{"metrics.query", "bash", "read", "edit", "write", "grep", "task", "todowrite", "apply_patch"} {
		entries = append(entries,
			fmt.Sprintf(`"type":"tool_call","tool":%q,"tool_call_id":"c%d","arguments":{"service":"cart","path":7}`, tool, i),
			fmt.Sprintf(`"type":"tool_result","tool_call_id":"c%d","ok":%t,"content":"pool %d/20"`, i, i != 1, 12+i))
	}
	entries = append(entries,
		`"type":"message","role":"assistant","content":"Its pool is full."`,
		`"type":"custom_message","custom_type":"session_goal_state","content":{"verdict":"diagnostic-goal"}`,
		`"type":"message","role":"user","content":"raise it"`,
		`"type":"message","role":"assistant","content":"The pool is now 40."`,
		`"type":"custom_message","custom_type":"accumulated_context","content":{"cluster":"prod-eu-2"}`,
		`"type":"trace_span","span_kind":"decision","name":"conclusion","attributes":{"text":"diagnostic-span"}`)
	const now = "2026-03-02T09:00:00+00:00"
	text, parent := fmt.Sprintf(`{"type":"session","version":2,"id":%q,"created_at":%q,"cwd":%q}`+"\n", incidentID, now, l.Repo), "null"
	for i, entry := range entries {
		id := fmt.Sprintf(`"%032x"`, i+1)
		text += fmt.Sprintf(`{"id":%s,"parent_id":%s,"timestamp":%q,%s}`+"\n", id, parent, now, entry)
		parent = id
	}
	path := ".opensre/sessions/" + incidentID + ".jsonl"
	l.Write(path, text)
	return path
}

func TestCarryFromOpenSRE(t *testing.T) {
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		source := writeIncident(l)
		before := l.Read(source)
		var made struct{ Pane string }
		l.Open(l.Home, "sleep", "600") // a server whose windows have room
		l.SkeinJSON(&made, carryArgs(incidentID, cli, "--detach", "--prompt", "which cluster")...)
		agent := l.Pane(made.Pane)
		agent.WaitFor("ack: which cluster")
		agent.WaitFor(cli.Ready)
		if !strings.Contains(agent.Screen("-S", "-"), "The pool is now 40.") {
			t.Error("the history is not on screen")
		}
		request := l.Model.Wait(mockmodel.Prompted("which cluster"))
		expectInOrder(t, "the carry", request, "prod-eu-2", "why is cart slow?", "cart", "pool 12/20", "pool 13/20", "pool 20/20", "Its pool is full.", "raise it", "now 40")
		if strings.Contains(string(request.Body), "diagnostic-") {
			t.Errorf("a diagnostic record was carried: %v", request)
		}
		if l.Read(source) != before {
			t.Error("the source changed")
		}
	})
}

func TestCarryOverTheBudgetAsksTheDestination(t *testing.T) {
	targets := []lab.CLI{lab.Claude}
	if everyPair {
		targets = lab.CLIs
	}
	lab.Each(t, targets, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		writeIncident(l)
		stranger := t.TempDir() // the CLIs trust all of HOME
		l.Write(stranger+"/.claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch hooked"}]}]}}`)
		l.Model.Answer(mockmodel.Saw(mockmodel.User, "pool 20/20"), "The cart pool ran dry.")
		var made struct{ ID, Summary string }
		l.SkeinJSON(&made, carryArgs(incidentID, cli, "--budget", "100", "--dir", stranger)...)
		if log := l.Skein("log", made.ID).Stdout; made.Summary != "model" || !strings.Contains(log, "The cart pool ran dry.") ||
			!strings.Contains(log, "raise it") || strings.Contains(log, "Its pool is full") {
			t.Errorf("the summary is a %s:\n%s", made.Summary, log)
		}
		if l.Exists(stranger + "/hooked") {
			t.Error("the summary ran a hook of a folder that was never trusted")
		}
		if sessions := listSessions(l); len(sessions) != 2 {
			t.Errorf("want the source and the carry, got %+v", sessions)
		}
	})
}
