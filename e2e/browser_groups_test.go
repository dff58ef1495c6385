//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

// launchFromForm starts Claude Code with leave to edit, in the role that so many presses of Right choose.
func launchFromForm(l *lab.Lab, browser *lab.Pane, role int) *lab.Agent {
	browser.Press("M-l")
	browser.WaitFor("‹ claude ›")
	browser.Press("Tab")
	browser.Type(strings.Repeat(" ", role) + "\t\x15" + l.Repo + "\t\t\t")
	browser.Press("Left", "Left", "Tab", "C-u", "3")
	return newPane(l, browser, "\r").Agent(lab.Claude)
}

func TestBrowserStartsAndClosesALead(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	browser := l.OpenSized(160, 40, l.Home, "skein", "--agents")
	browser.WaitFor("No agent is open")
	lead := launchFromForm(l, browser, 0)
	lead.Submit(mockmodel.Use("spawn_agent", map[string]string{"task": "count the okapis", "name": "counter"}))
	waitForRow(browser, "↳", "counter")
	waitForRow(browser, "▌", "LEAD")

	browser.Press("M-l")
	waitForRow(browser, "Most helpers", "3")
	waitForRow(browser, "Permissions", "edit")
	browser.Press("Escape")
	browser.WaitGone("Most helpers")

	browser.Press("C-q")
	browser.WaitFor("end its 1 helper")
	browser.WaitGone("end its 1 helper")
	browser.Press("C-q") // too late to be the second press
	browser.WaitFor("end its 1 helper")
	if panes := len(l.Panes()); panes != 3 {
		t.Fatalf("%d panes are left after two first presses", panes)
	}
	browser.Press("Up", "C-q", "C-q") // any other key starts the count again
	l.Until("the lead and its helper to end", func() bool { return len(l.Panes()) == 1 })
}

func TestBrowserShowsAndResumesAnOrchestration(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	browser := l.OpenSized(160, 40, l.Home, "skein")
	browser.WaitFor("No sessions yet")
	head := launchFromForm(l, browser, 1)
	head.Submit("plan the zoo\n" + mockmodel.Use("spawn_agent", map[string]string{"task": "count the okapis", "name": "counter"}))
	l.Model.Wait(mockmodel.Prompted("count the okapis"))
	browser.Press("M-o")
	waitForRow(browser, "claude", "ORCH")
	browser.WaitFor("Show 1 hidden agent session")
	waitForRow(browser, "1", "in progress", "count the okapis")
	l.Reboot()

	browser = l.OpenSized(160, 40, l.Home, "skein")
	waitForRow(browser, "▌", "◆", "stopped")
	browser.Type("nosuchword")
	browser.WaitFor("No session matches")
	browser.Press("C-u")
	browser.WaitFor("Show 1 hidden")
	browser.Press("M-h")
	waitForRow(browser, "claude", " W ")
	browser.WaitGone("hidden agent")
	browser.Type("okapis -zoo\r")
	browser.WaitFor("Just this conversation")
	browser.Press("g")
	browser.WaitFor("Agents 2")
	browser.Press("C-u")
	waitForRow(browser, "◆", "running")
}
