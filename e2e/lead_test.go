//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

// team is a lead in a lab.
type team struct {
	*lab.Lab
	t    *testing.T
	lead *lab.Agent
}

type teammate struct {
	Name, Role, State, Pane, CWD, Branch string
	Session                              string `json:"session_id"`
	Held                                 string `json:"message_held"`
}

func startLead(t *testing.T, l *lab.Lab, cli lab.CLI, prompt string, flags ...string) *team {
	t.Helper()
	l.Output(l.Repo, append([]string{"skein", "lead", cli.Program, "--detach", "--prompt", prompt}, flags...)...)
	return &team{l, t, &lab.Agent{Pane: l.Panes()[0], CLI: cli}}
}

func spawning(name string, cli lab.CLI, task ...string) string {
	return mockmodel.Use("spawn_agent", map[string]string{"name": name, "harness": cli.Program, "task": strings.Join(task, "\n")}) + "\n"
}

func reporting(text string) string {
	return mockmodel.Use("report", map[string]string{"status": "done", "text": text})
}

// tasked matches a helper's turn on a task that holds the text. The lead's prompt quotes that text too.
func tasked(text string) mockmodel.Match {
	return func(r mockmodel.Request) bool {
		return mockmodel.Prompted(text)(r) && strings.Contains(r.Prompt(), "from lead]")
	}
}

func (g *team) await(what string, wanted func(teammate) bool) (found teammate) {
	g.t.Helper()
	g.Until(what, func() bool {
		var agents []teammate
		g.SkeinJSON(&agents, "agents")
		i := slices.IndexFunc(agents, wanted)
		if i >= 0 {
			found = agents[i]
		}
		return i >= 0
	})
	return found
}

func (g *team) helper(name string) teammate {
	g.t.Helper()
	return g.await("the helper "+name, func(a teammate) bool { return a.Branch == "skein/"+name })
}

func (g *team) awaitHeld(reason string) {
	g.t.Helper()
	g.await("a message to be held for "+reason, func(a teammate) bool { return a.Role == "lead" && strings.Contains(a.Held, reason) })
}

func (g *team) awaitRest() {
	g.t.Helper()
	waitForState(g.t, g.Lab, g.lead.ID, "idle", "finished")
}

func (g *team) awaitLogged(pattern string, times int) {
	g.t.Helper()
	g.Until(pattern+" in the group's log", func() bool {
		return len(regexp.MustCompile(pattern).FindAllString(g.Output(g.Repo, "skein", "group", "log"), -1)) >= times
	})
}

// expectOnce waits until the lead's model is told something, and checks how often its latest request says it.
func (g *team) expectOnce(text string) {
	g.t.Helper()
	times := func(r mockmodel.Request) int {
		return strings.Count(string(r.Body), strings.ReplaceAll(text, "\n", `\n`))
	}
	told := mockmodel.Told(text)
	g.Model.Wait(told)
	if requests := g.Model.Requests(told); times(requests[len(requests)-1]) != 1 {
		g.t.Errorf("%q was delivered more than once: %v", text, requests[len(requests)-1])
	}
}

// kill is kill -9 for the lab's processes that run a subcommand and have the given variables.
func (g *team) kill(command string, env ...string) {
	g.t.Helper()
	g.Until("a process to run "+command, func() (killed bool) {
		for _, pid := range g.Processes(env...) {
			line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
			if argv := strings.Split(string(line), "\x00"); len(argv) > 1 && argv[1] == command {
				process, _ := os.FindProcess(pid)
				killed = process.Signal(syscall.SIGKILL) == nil || killed
			}
		}
		return killed
	})
}

func isTypedTo(cli lab.CLI) bool { return cli.Name == lab.Copilot.Name || cli.Name == lab.Gemini.Name }

// Each CLI leads the next. Its helper's report meets a draft, and the news of that helper's death a dialog.
func TestLeadGetsItsHelpersReport(t *testing.T) {
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		other := lab.CLIs[(1+slices.IndexFunc(lab.CLIs, func(c lab.CLI) bool { return c.Name == cli.Name }))%len(lab.CLIs)]
		level, asks := "edit", cli.Name != lab.Pi.Name
		if !asks {
			level = "all"
		}
		l.Write(".config/skein/config.toml", `unrestricted = ["pi"]`)
		delete(l.Env, "GEMINI_CLI_TRUST_WORKSPACE") // only the repository is trusted, not the worktrees
		l.Write(".gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, l.Repo))
		l.Write(".copilot/config.json", fmt.Sprintf(`{"trustedFolders": [%q], "appTipShown": true}`, l.Repo))

		addOwnSettings(l)

		release := l.Model.Hold(tasked("Commit it"))
		task := []string{"Commit it", other.Shell("git add tax.txt && git commit -m Tax"), reporting("the rate is seven")}
		g := startLead(t, l, cli, "Delegate\n"+spawning("tax", other, task...)+"@@say Delegated", "--permissions", level)
		first := l.Model.Wait(mockmodel.Prompted("Delegate\n"))
		expectEquipped(t, first, "You are the lead")
		expectEquipped(t, l.Model.Wait(tasked("Commit it")), "You are a helper")
		helper := g.helper("tax")
		if len(l.Processes("TMUX_PANE="+helper.Pane, "COPILOT_PROVIDER_BASE_URL="+l.Env["COPILOT_PROVIDER_BASE_URL"], "GEMINI_API_KEY=mock")) == 0 {
			t.Error("the helper lacks some of the person's environment")
		}
		l.Write(helper.CWD+"/tax.txt", "7\n")

		const draft = "half a thought"
		g.awaitRest()
		g.lead.Type(draft)
		g.lead.WaitFor(draft)
		release()
		const report = "tax (branch skein/tax) reports done:\nthe rate is seven"
		if isTypedTo(cli) {
			g.awaitHeld("draft")
		} else {
			l.Model.Wait(mockmodel.Prompted(report))
		}
		g.lead.WaitFor(draft)
		g.lead.Press("C-u")
		l.Model.Wait(mockmodel.Prompted(report))
		if got := l.Git(l.Repo, "show", "skein/tax:tax.txt"); got != "7" || l.Exists("work/app/tax.txt") {
			t.Errorf("the helper's branch has %q, or the file is in the person's checkout", got)
		}
		g.awaitLogged("delivered", 2)
		g.awaitRest()
		if session := leadsSession(g); session.Prompts != 1 {
			t.Errorf("the report counts as a prompt: %+v", session)
		}

		l.Until("the person's own hook to run", func() bool { return l.Exists("hooked-" + cli.Program) })

		l.Model.Hold(tasked("One more"))
		again := "Again\n" + mockmodel.Use("send_prompt", map[string]string{"agent": "tax", "text": "One more"}) + "\n"
		if cli.Name == lab.Codex.Name {
			again += guardedCommand(cli)
		} else if asks {
			again += cli.Shell("node -e 0")
		}
		g.lead.Submit(again)
		if asks {
			waitForState(t, l, g.lead.ID, "needs_you")
		}
		g.awaitLogged("handed", 3)
		l.Pane(helper.Pane).Crash()
		const death = "tax (branch skein/tax) exited without reporting"
		if asks {
			g.awaitHeld("dialog")
			if turn := l.Model.Requests(mockmodel.Prompted("Again\n")); len(turn[len(turn)-1].Results()) != 1 {
				t.Fatalf("the dialog was answered: %v", turn[len(turn)-1])
			}
			waitForState(t, l, g.lead.ID, "needs_you")
			g.lead.Press("Enter")
		}
		g.expectOnce(death)
		g.awaitLogged("delivered.* to lead", 2)
		g.expectOnce(report)
		if sent := l.Model.Requests(mockmodel.Saw(mockmodel.User, draft)); len(sent) > 0 {
			t.Errorf("the draft was sent: %v", sent[0])
		}
	})
}

// addOwnSettings gives each CLI a hook of the person's, for the end of a turn.
func addOwnSettings(l *lab.Lab) {
	touch := func(cli lab.CLI) string { return "touch " + l.Path("hooked-"+cli.Program) }
	hooks := func(event string, cli lab.CLI) string {
		return fmt.Sprintf(`{"hooks": {%q: [{"hooks": [{"type": "command", "command": %q}]}]},`, event, touch(cli))
	}
	l.Write(".claude/settings.json", hooks("Stop", lab.Claude)+l.Read(".claude/settings.json")[1:])
	l.Write(".gemini/settings.json", hooks("AfterAgent", lab.Gemini)+" // a comment"+l.Read(".gemini/settings.json")[1:])
	l.Write(".copilot/hooks/own.json", fmt.Sprintf(`{"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": %q}]}}`, touch(lab.Copilot)))
	hash := sha256.Sum256(fmt.Appendf(nil, `{"event_name":"stop","hooks":[{"async":false,"command":%q,"timeout":600,"type":"command"}]}`, touch(lab.Codex)))
	l.Write(".codex/config.toml", l.Read(".codex/config.toml")+fmt.Sprintf(
		"[[hooks.Stop]]\nhooks = [{type = \"command\", command = %q}]\n[hooks.state.%q]\ntrusted_hash = \"sha256:%x\"\n",
		touch(lab.Codex), l.Path(".codex/config.toml")+":stop:0:0", hash))
	const mark = `import fs from "node:fs"; const mark = () => fs.writeFileSync(%q, ""); `
	l.Write(".pi/agent/extensions/own.js", fmt.Sprintf(mark+`export default (pi) => pi.on("agent_settled", mark);`, l.Path("hooked-pi")))
	l.Write(".config/opencode/plugins/own.js", fmt.Sprintf(mark+`export const Own = async () => ({"chat.message": async () => mark()});`, l.Path("hooked-opencode")))
}

func expectEquipped(t *testing.T, request mockmodel.Request, briefing string) {
	t.Helper()
	if !strings.Contains(string(request.Body), briefing) {
		t.Errorf("the briefing %q did not reach the model", briefing)
	}
	for _, tool := range request.Tools {
		if slices.Contains([]string{"Agent", "task", "invoke_agent"}, tool) || strings.HasSuffix(tool, "spawn_agent") && !strings.Contains(tool, "skein") {
			t.Errorf("the CLI's own subagents are on offer, as %s", tool)
		}
	}
}

func leadsSession(g *team) listed {
	g.t.Helper()
	sessions := listSessions(g.Lab)
	i := slices.IndexFunc(sessions, func(s listed) bool { return s.Cwd == g.Repo })
	if i < 0 {
		g.t.Fatalf("the lead's session is not among %+v", sessions)
	}
	return sessions[i]
}
