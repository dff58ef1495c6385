//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"skein/internal/lab"
)

func TestTmuxBindings(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Env["EDITOR"] = l.Path("editor")
	l.Write("editor", "#!/bin/sh\npwd >\"$HOME/edited\"\n")
	l.Output(l.Home, "chmod", "+x", "editor")
	l.Write(".tmux.conf", "set -g status-interval 1\nset -g assume-paste-time 0\nrun-shell 'skein init tmux | tmux source-file -'\n")
	parent := startInPane(l, lab.Claude, "--name", "parent; #{pid}", "--permissions", "ask")
	l.Tmux("source-file", l.Path(".tmux.conf")) // as after an edit
	parent.Ask("the word is zebra")
	l.Output(l.Home, "skein", "note", "add", waitForSession(l).ID, "mind the stripes")
	client := l.OpenSized(180, 45, l.Home, "env", "-u", "TMUX", "tmux", "attach", "-t", "skein")
	client.WaitFor("parent; #{pid}")
	active := func() string { return l.Tmux("display-message", "-p", "-t", "skein:", "#{pane_id}") }

	size := parent.Format("#{pane_width}x#{pane_height}")
	for _, popup := range [][2]string{{"g", "Sessions"}, {"a", "Agents"}, {"N", "mind the stripes"}} {
		client.Press("C-b", popup[0])
		client.WaitFor(popup[1])
		if now := parent.Format("#{pane_width}x#{pane_height}"); now != size {
			t.Errorf("the popup resized the pane from %s to %s", size, now)
		}
		client.Press("C-c")
		client.WaitGone("┌────")
	}
	client.Press("C-b", "e")
	l.Until("the editor to run", func() bool { return l.Exists("edited") && l.Read("edited") == l.Repo+"\n" })
	client.WaitGone("┌────")
	client.Press("C-b", "P")
	client.WaitFor("has no parent")

	client.Press("C-b", "F")
	l.Until("the fork to take the focus", func() bool { return active() != parent.ID })
	fork := l.Pane(active()).Agent(lab.Claude)
	client.WaitFor("(fork) ↰ parent; #{pid}")
	fork.Submit(guardedCommand(lab.Claude))
	client.WaitFor("1 needs you")
	if status := l.Tmux("show-options", "-gv", "status-right"); strings.Count(status, "skein") != 1 {
		t.Errorf("loaded twice, the status line is %q", status)
	}
	// The fork is now the folder's latest session.
	here := l.Output(l.Repo, "env", "TMUX="+parent.Format("#{socket_path},#{pid},0"), "TMUX_PANE="+parent.ID, "skein", "show", ".", "--json")
	if !strings.Contains(here, `"parent; #{pid}"`) || strings.Contains(here, "make it") {
		t.Errorf(". in the parent's pane is %s", here)
	}

	l.Tmux("resize-pane", "-Z", "-t", fork.ID)
	client.Press("C-b", "P")
	l.Until("the parent to show from behind the zoom", func() bool { return active() == parent.ID })

	l.Tmux("kill-pane", "-t", parent.ID)
	l.Until("the parent to end", func() bool { return len(l.Processes("TMUX_PANE="+parent.ID)) == 0 })
	client.Press("C-b", "P")
	l.Until("the parent to be resumed", func() bool { return active() != fork.ID })
	l.Pane(active()).WaitFor("ack: the word is zebra")
}

func TestShellBindings(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	id := l.Headless(lab.Pi, l.Repo, "the word is zebra")
	for _, shell := range []struct {
		argv []string
		load string
	}{
		{[]string{"bash", "--norc"}, `eval "$(skein init bash)"`},
		{[]string{"zsh", "-f"}, `eval "$(skein init zsh)"`},
		{[]string{"fish", "--no-config"}, `skein init fish | source`},
	} {
		pane := l.OpenSized(400, 30, l.Home, shell.argv...)
		pane.Type(shell.load + "; echo loa''ded\n")
		pane.WaitFor("loaded")
		pane.Type("zebr")
		pane.WaitFor("zebr")
		pane.Press("M-j")
		pane.WaitFor("Agents")
		pane.Press("C-c")
		pane.WaitGone("Agents")
		pane.WaitFor("zebr")
		pane.Press("M-k")
		pane.WaitFor("ack: the word is zebra")
		pane.Press("Enter")
		pane.WaitFor("&& pi --session")
		pane.Until("the session's id", func(screen string) bool { return strings.Contains(strings.Join(strings.Fields(screen), ""), id) })
	}
}
