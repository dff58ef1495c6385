package tui

import (
	"strings"
	"testing"

	"skein/internal/core"
	"skein/internal/harness/all"
	"skein/internal/tmux"
)

func TestOnlyAShownAgentsTabKeepsItsSelection(t *testing.T) {
	agent := func(pane string) core.Agent {
		return core.Agent{Harness: all.Harnesses()[0], Pane: tmux.Pane{ID: pane}}
	}
	for showing, want := range map[bool]string{true: "%1", false: "%2"} {
		var l agentList
		l.take([]core.Agent{agent("%1")}, showing)
		l.take([]core.Agent{agent("%2"), agent("%1")}, showing)
		if got, _ := l.selected(); got.Pane.ID != want {
			t.Errorf("showing %v, it selects %s, not %s", showing, got.Pane.ID, want)
		}
	}
}

func TestWithoutTmuxAnAgentStartsInPlaceAndALeadIsDimmed(t *testing.T) {
	d := newDriver(t, 120, 50, Options{Print: true})
	d.keys(help)
	d.shows("Start a lead or an orchestrator — this needs tmux")
	d.keys(esc, alt("s"), "1")
	if !strings.Contains(d.handedBack, " claude ") {
		t.Errorf("handed back %q:\n%s", d.handedBack, d.screen())
	}
}
