//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

func TestAnotherMachineServesSearchAndResume(t *testing.T) {
	t.Parallel()
	const hostile = `it's "q" $(touch pwned)`
	here, box := lab.New(t), lab.New(t)
	dir := box.NewRepo("work/" + hostile)
	id := box.Headless(lab.Claude, dir, "zebra "+hostile)

	// As on most machines, skein is in ~/.local/bin, and only a login puts the CLI on PATH.
	programs, _, _ := strings.Cut(box.Env["PATH"], ":")
	box.Output(box.Home, "ln", "-s", filepath.Join(programs, "skein"), box.Mkdir(".local/bin"))
	box.Write(".bash_profile", "PATH="+box.Env["PATH"]+"\n")
	box.Env["PATH"] = "/usr/bin:/bin"
	here.Write(".config/skein/config.toml", "host_timeout = 60\n")
	here.Connect("box", box)

	var found []struct {
		listed
		Host string `json:"host"`
	}
	here.SkeinJSON(&found, "search", "--host", "box", "--cwd", hostile, "--regex", `zebra it's "q" \$\(touch pwned\)`)
	if len(found) != 1 || found[0].ID != id || found[0].Host != "box" || found[0].Cwd != dir {
		t.Fatalf("want session %s in %s on box, got %+v", id, dir, found)
	}
	result := here.Skein("search", "--host", "stranger", "--host", "box", "it's", "$(touch", "pwned)")
	if !strings.HasPrefix(result.Stdout, "box\tclaude\t"+id) || !strings.Contains(result.Stderr, "warning: stranger cannot be reached") {
		t.Errorf("want box's row and a warning about the other host, got %v", result)
	}

	pane := here.Open(here.Home, "skein", "resume", found[0].ShortID, "--host", "box", "--prompt", "again "+hostile)
	pane.WaitFor("ack: again " + hostile)
	if request := box.Model.Wait(mockmodel.Prompted("again " + hostile)); !request.Has(mockmodel.User, "zebra "+hostile) {
		t.Errorf("the model did not get the earlier turn: %v", request)
	}
	pane.Agent(lab.Claude).Quit()
	if log := here.Skein("log", id, "--host", "box").Stdout; !strings.Contains(log, "ack: again "+hostile) {
		t.Errorf("the log lacks the new turn:\n%s", log)
	}
	here.Output(here.Home, "skein", "resume", id, "--host", "box", "--detach", "--prompt", "in the background")
	box.Model.Wait(mockmodel.Prompted("in the background"))
	if ran := here.Run(here.Home, "find", filepath.Dir(here.Home), "-maxdepth", "4", "-name", "pwned").Stdout; ran != "" {
		t.Errorf("text was run as a command: %s", ran)
	}
	if copied := here.Run(here.Home, "grep", "-rl", "zebra", "."); copied.Stdout != "" {
		t.Errorf("text of the other machine was stored here: %s", copied.Stdout)
	}
}
