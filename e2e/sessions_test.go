//go:build e2e

package e2e

import (
	"testing"

	"skein/internal/lab"
)

// listed is a session as list prints it. It is declared here so that a change to the JSON fails a test.
type listed struct {
	Harness  string `json:"harness"`
	ID       string `json:"id"`
	ShortID  string `json:"short_id"`
	Title    string `json:"title"`
	Cwd      string `json:"cwd"`
	State    string `json:"state"`
	Prompts  int    `json:"prompts"`
	ParentID string `json:"parent_id"`
}

func listSessions(l *lab.Lab) []listed {
	var sessions []listed
	l.SkeinJSON(&sessions, "list", "--all")
	return sessions
}

func onlySession(t *testing.T, l *lab.Lab) listed {
	t.Helper()
	sessions := listSessions(l)
	if len(sessions) != 1 {
		t.Fatalf("want one session, got %+v", sessions)
	}
	return sessions[0]
}

// waitForSession returns the newest session once there is one. A live CLI may show a turn before it stores it.
func waitForSession(l *lab.Lab) listed {
	var sessions []listed
	l.Until("a session to be listed", func() bool {
		sessions = listSessions(l)
		return len(sessions) > 0
	})
	return sessions[0]
}
