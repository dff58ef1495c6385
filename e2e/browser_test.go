//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

// openBrowser waits for the browser's first rows.
func openBrowser(l *lab.Lab, argv ...string) *lab.Pane {
	browser := l.OpenSized(330, 50, l.Home, argv...)
	browser.WaitFor("▌")
	return browser
}

// newPane types keys once the browser's last action is over, and returns the pane that appears.
func newPane(l *lab.Lab, browser *lab.Pane, keys string) (opened *lab.Pane) {
	browser.WaitGone("(esc cancels)")
	before := l.Panes()
	browser.Type(keys)
	browser.Until("a new pane, or an error", func(screen string) bool {
		for _, pane := range l.Panes() {
			if !slices.ContainsFunc(before, func(old *lab.Pane) bool { return old.ID == pane.ID }) {
				opened = pane
			}
		}
		return opened != nil || strings.Contains(screen, "\n ✗ ")
	})
	if opened == nil {
		l.Fatal("the browser opened no pane") // now, while its screen says why
	}
	return opened
}

func waitForFocus(l *lab.Lab, pane *lab.Pane) {
	l.Until("pane "+pane.ID+" to have the focus", func() bool { return pane.Format("#{pane_active}#{window_active}") == "11" })
}

func waitForRow(browser *lab.Pane, parts ...string) {
	browser.Until("a row with "+strings.Join(parts, ", "), func(screen string) bool {
		return slices.ContainsFunc(strings.Split(screen, "\n"), func(line string) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
		})
	})
}

func TestBrowserFromSearchToRestore(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	parentID := l.Headless(lab.Claude, l.Repo, "the word is zebra")
	browser := openBrowser(l, "skein")
	l.Headless(lab.Pi, l.Repo, "the word is okapi")
	browser.WaitFor("okapi") // with no key pressed

	parent := newPane(l, browser, "zebr\r").Agent(lab.Claude)
	waitForFocus(l, parent.Pane)
	if dir := parent.Format("#{pane_current_path}"); dir != l.Repo {
		t.Errorf("it resumed in %s", dir)
	}
	parent.Ask("remember the heron")

	browser.Press("C-t")
	waitForRow(browser, "▌", "finished", "zebra")
	browser.Press("C-f")
	browser.WaitFor("(fork)")
	fork := newPane(l, browser, "\x15second try\r").Agent(lab.Claude)
	if label := fork.Format("#{E:pane-border-format}"); !strings.Contains(label, "second try ↰ the word is zebra") {
		t.Errorf("the fork's border says %q", label)
	}
	if request := fork.Ask("what birds were there"); !request.Has(mockmodel.User, "heron") {
		t.Errorf("the fork lacks its parent's last turn: %v", request)
	}

	browser.Type("second")
	waitForRow(browser, "▌", "finished", "second try")
	browser.Type("\tand what fish\r")
	browser.WaitFor("Sent to")
	fork.WaitFor("ack: and what fish")
	browser.Press("C-u")

	l.Tmux("resize-pane", "-Z", "-t", fork.ID)
	browser.Type("second")
	waitForRow(browser, "▌", "second try")
	browser.Press("M-p")
	waitForFocus(l, parent.Pane)

	parent.Submit(lab.Claude.Shell("touch needs-leave"))
	parent.WaitFor(lab.Claude.Approval)
	browser.Press("C-u")
	waitForRow(browser, "▲ needs you", "zebra")
	browser.Press("C-t")
	waitForRow(browser, "Sessions", "1 needs you")
	if panes := len(l.Panes()); panes != 3 || l.Exists(l.Repo+"/needs-leave") {
		t.Errorf("%d panes, or the dialog was answered", panes)
	}

	l.Reboot()
	if result := l.Skein("restore", "--yes"); result.Status != 0 {
		t.Fatal(result)
	}
	browser = openBrowser(l, "skein", "--agents")
	browser.WaitFor("2 agents")
	waitForRow(browser, "second try", "claude")
	l.Until("the parent to run again", func() bool {
		return slices.ContainsFunc(listSessions(l), func(s listed) bool { return s.ID == parentID && s.State == "running" })
	})
}

// Without a cache, an action finds every transcript unread, as it finds one that has just grown.
func TestBrowserForksAnAgentThatTheCacheLacks(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Start(lab.Claude, l.Repo).Ask("remember the heron")
	browser := openBrowser(l, "skein", "--agents", "--no-cache")
	browser.Until("the fork's form", func(screen string) bool {
		if !strings.Contains(screen, "(fork)") {
			browser.Press("C-f") // refused until the browser has read the session
		}
		return strings.Contains(screen, "(fork)")
	})
	if request := newPane(l, browser, "\r").Agent(lab.Claude).Ask("what bird was it"); !request.Has(mockmodel.User, "heron") {
		t.Errorf("the fork lacks its parent's turn: %v", request)
	}
}

func TestBrowserOutsideTmuxBecomesTheCLI(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	id := l.Headless(lab.Pi, l.Repo, "the word is okapi")

	printing := openBrowser(l, "sh", "-c", `echo "chose: $(skein --print -q okapi)"`)
	printing.Press("Enter")
	printing.WaitExit()
	if printed := printing.Screen("-S", "-", "-J"); !strings.Contains(printed, "chose: cd "+l.Repo) || !strings.Contains(printed, id) {
		t.Errorf("the shell got %q", printed)
	}

	l.Write("editor.sh", `[ -t 0 ] && [ -t 1 ] && echo "editing $1" && read -r line`)
	browser := openBrowser(l, "env", "-u", "TMUX", "-u", "TMUX_PANE", "VISUAL=sh "+l.Path("editor.sh"), "skein", "resume")
	browser.Press("M-e")
	browser.WaitFor("editing " + l.Repo)
	browser.Press("Enter")
	browser.WaitFor("▌")
	browser.Press("Enter")
	if request := browser.Agent(lab.Pi).Ask("what was it"); !request.Has(mockmodel.User, "okapi") {
		t.Errorf("the history is missing: %v", request)
	}
}

func TestDemoLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	files := func() string { return l.Output(l.Home, "find", ".", "!", "-path", "./tmux-*") }
	temporary, before := l.Mkdir("temporary"), files()
	browser := openBrowser(l, "env", "TMPDIR="+temporary, "skein", "demo")
	browser.WaitFor("12 sessions")
	browser.Press("Escape")
	if status := browser.WaitExit(); status != 0 || files() != before {
		t.Errorf("status %d; the home held\n%s\nand now holds\n%s", status, before, files())
	}
}

func TestBrowserIncludesAnotherMachine(t *testing.T) {
	t.Parallel()
	here, box := lab.New(t), lab.New(t)
	here.Headless(lab.Claude, here.Repo, "the word is zebra")
	box.Headless(lab.Claude, box.Repo, "the word is okapi")
	box.Write(".bash_profile", "PATH="+box.Env["PATH"]+"\n")
	here.Write("box/slow", "")
	here.Write(".config/skein/config.toml", "host_timeout = 600\n")
	here.Connect("box", box)
	// The host answers only once the test lets it.
	box.Write(".bashrc", "while [ -e "+here.Path("box/slow")+" ]; do sleep 0.1; done\n")

	browser := openBrowser(here, "skein", "--host", "box", "--host", "stranger")
	waitForRow(browser, "▌", "zebra")
	browser.WaitFor("stranger cannot be reached")
	browser.WaitFor("asking box…")
	here.Output(here.Home, "rm", "box/slow")
	waitForRow(browser, "okapi", "@box")

	browser.Type("okap")
	waitForRow(browser, "▌", "okapi", "@box")
	browser.WaitFor("ack: the word is okapi") // the preview
	there := newPane(here, browser, "\r")
	there.WaitFor("ack: the word is okapi")
	here.Until("the session to run there", func() bool { return listSessions(box)[0].State == "running" })
}
