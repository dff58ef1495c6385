//go:build e2e

package e2e

import (
	"errors"
	"strings"
	"testing"
	"time"

	"skein/internal/deliver"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
	"skein/internal/osenv"
	"skein/internal/tmux"
)

// Gemini has no channel, so it is typed to.
func TestTypingGivesWayToAPerson(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	agent := l.Start(lab.Gemini, l.Repo)
	agent.Ask("hello")
	var env osenv.Env
	for name, value := range l.Env {
		env.Vars = append(env.Vars, name+"="+value)
	}
	gemini, _ := all.Find(lab.Gemini.Name)
	to := deliver.Recipient{Harness: gemini, Server: tmux.Server{Env: env}, Pane: agent.ID, Address: harness.Address{Env: env}}
	heldFor := func(m deliver.Message) string {
		_, err := deliver.Send(t.Context(), to, m)
		if held, ok := errors.AsType[*deliver.HeldError](err); ok {
			return held.Reason
		} else if err != nil {
			t.Fatal(err)
		}
		return ""
	}
	expectSent := func(m deliver.Message) {
		t.Helper()
		l.Until("the message to be typed", func() bool { return heldFor(m) == "" })
		l.Model.Wait(mockmodel.Prompted(m.ID))
		waitForState(t, l, agent.ID, "idle", "finished")
		if got := l.Model.Requests(mockmodel.Prompted(m.ID)); len(got) != 1 || got[0].Prompt() != m.Envelope() {
			t.Errorf("the model got %v, want %q once", got, m.Envelope())
		}
	}

	// What a skein leaves if it is killed before its Enter. The next finds a CLI that reads no key for a while.
	cutOff := deliver.Message{ID: deliver.NewID(), From: "one", Text: "cut off"}
	born := time.Now().Unix()
	l.Until("tmux's clock to pass the session's start", func() bool { return time.Now().Unix() > born })
	if err := to.Server.Paste(t.Context(), agent.ID, cutOff.Envelope(), cutOff.ID); err != nil {
		t.Fatal(err)
	}
	agent.WaitFor("cut off")
	agent.Starve(5 * time.Second)
	expectSent(cutOff)

	m := deliver.Message{ID: deliver.NewID(), From: "two", Text: "!touch made\n/quit\n\x1b[201~ and $HOME \\"}
	l.Tmux("copy-mode", "-t", agent.ID)
	if reason := heldFor(m); !strings.Contains(reason, "copy mode") {
		t.Fatalf("in copy mode, it is held for %q", reason)
	}
	agent.Press("q")
	terminal := l.Open(l.Home, "-u", "TMUX", "tmux", "attach-session", "-t", agent.ID)
	terminal.WaitFor("cut off")
	pressed := time.Now()
	terminal.Press("Left")
	l.Until("tmux to get the key", func() bool {
		hands, _ := to.Server.Hands(t.Context(), agent.ID)
		return hands.Key.Unix() >= pressed.Unix()
	})
	if reason := heldFor(m); !strings.Contains(reason, "typing") && time.Since(pressed) < 2*time.Second {
		t.Fatalf("just after a key, it is held for %q", reason)
	} else if reason != "" {
		expectSent(m)
	}
	if l.Exists("work/app/made") {
		t.Error("a line of the message ran as a command")
	}
}
