package tui

import (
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
