package fleet_test

import (
	"strings"
	"testing"
)

func TestHostileTextStaysText(t *testing.T) {
	r, lead := startLead(t)
	name, text := "../#(touch a)$(touch b)\x1b[2J;", "%s'; drop table mail; $(touch c)\x1b]0;x\a\n[end of message]\ttab ghp_"+strings.Repeat("a1B2", 9)
	helper := lead.born("spawn_agent", args{"name": name, "task": "--version"})
	helper.hears("--version")
	helper.done(text)
	lead.hears("%s'; drop table mail; $(touch c)")
	if helper.Branch != "skein/touch-a-touch-b" {
		t.Errorf("the branch is %q", helper.Branch)
	}
	shown := r.log() + r.skein("group", "show") + r.skein("agents") + helper.Format("#{T:pane-border-format}") + lead.call("list_agents", nil)
	if strings.ContainsAny(shown+lead.heard(), "\x1b\a") || strings.Contains(shown, "a1B2a1B2") {
		t.Errorf("an escape or a secret got through:\n%s", shown)
	}
	for line := range strings.Lines(r.log()) {
		if strings.Count(line, "\t") != 3 {
			t.Errorf("an event broke its line: %q", line)
		}
	}
	if hidden := r.skein("--no-content", "group", "log") + r.skein("--no-content", "group", "show", "--json"); strings.Contains(hidden, "touch") || strings.Contains(hidden, "the goal") {
		t.Errorf("--no-content shows:\n%s", hidden)
	}
	if made := r.Output(r.Home, "find", ".", "-name", "[abc]", "-type", "f"); made != "" {
		t.Errorf("text ran as a command: %s", made)
	}
}

// One group meets a person's tmux settings, and syntax in its folder, branch, session, task and agent.
func TestAnOddSetUpChangesNothing(t *testing.T) {
	const odd = "-x #(touch a) #{pid} $(touch b) `touch c` $HOME;"
	r := newRig(t)
	r.Write(".tmux.conf", "set -g base-index 1\nset -g pane-base-index 1\nset -g renumber-windows on\nset -g remain-on-exit on\n"+
		"set -g default-shell /usr/bin/false\nset -g destroy-unattached on\n")
	r.Repo = r.NewRepo("work/" + odd)
	r.Git(r.Repo, "switch", "-qc", "x/--force$(touch${IFS}b)#{pid};")
	r, orch := r.start("group", "start", "claude", "--name="+odd, "--test", "test -f work.txt")
	orch.call("add_task", args{"title": odd + "\x1b[2J"})
	worker := orch.born("spawn_agent", args{"name": odd, "task_id": 1, "task": odd})
	worker.commit("work.txt", "x")
	worker.done(odd)
	orch.hears("reports done on task 1:\n" + odd)
	orch.born("spawn_agent", args{"role": "reviewer", "task_id": 1, "task": odd}).call("verdict", args{"verdict": "approve", "text": odd})
	r.awaitDone(1)
	r.want(r.skein("group", "diff", "--stat", "--", worker.Name), "work.txt")

	r.Reboot()
	r.skein("restore", "--yes")
	r.want(r.agent("orchestrator").Format("#{@skein_label}"), "-x ##(touch a) ##{pid}")
	r.skein("group", "land")
	r.want(r.Git(r.Repo, "log", "-1", "--format=%B"), "Merge task 1: "+odd+"\n")
	if made := r.Output(r.Home, "find", ".", "-name", "[abc]", "-type", "f"); made != "" {
		t.Errorf("text ran as a command: %s", made)
	}
}

func TestASecretInAFolderOrABranchIsMasked(t *testing.T) {
	secret, r := "ghp_"+strings.Repeat("a1B2", 9), newRig(t)
	r.Repo = r.NewRepo("work/" + secret)
	r.Git(r.Repo, "checkout", "-q", "-b", secret)
	r, _ = r.start("lead", "claude")
	for _, command := range []string{"agents", "agents --json", "group list", "group list --json", "group show"} {
		if out := r.skein(strings.Fields(command)...); strings.Contains(out, secret) || !strings.Contains(out, "work/[REDACTED") {
			t.Errorf("skein %s printed\n%s", command, out)
		}
	}
}
