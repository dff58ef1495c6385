//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

func transcriptPath(l *lab.Lab, id string) string {
	var shown struct{ Transcript string }
	l.SkeinJSON(&shown, "show", id)
	return shown.Transcript
}

func TestAKeptSessionOutlivesItsCLIsCleanUp(t *testing.T) {
	lab.Each(t, []lab.CLI{lab.Claude, lab.Gemini}, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		id := l.Headless(cli, l.Repo, "the word is zebra")
		path := transcriptPath(l, id)
		l.Output(l.Home, "skein", "keep", id)
		l.Headless(cli, l.Repo, "the last word is okapi", "--resume", id) // skein does not run again before the deletion

		if cli.Name == lab.Gemini.Name {
			l.Write(path, regexp.MustCompile(`"\d{4}(-\d\d-\d\dT)`).ReplaceAllString(l.Read(path), `"2020$1`))
			l.Run(l.Repo, "gemini", "--list-sessions") // any start cleans up
		} else if err := os.Remove(path); err != nil { // its own clean-up comes only minutes after a launch
			t.Fatal(err)
		}
		if l.Exists(path) {
			t.Fatalf("%s was not deleted", path)
		}
		if found := l.Skein("search", "okapi"); !strings.Contains(found.Stdout, id) {
			t.Errorf("the last turn is not found: %v", found)
		}

		agent := l.Open(l.Home, "skein", "resume", id).Agent(cli)
		request := agent.Ask("what were the words")
		if !request.Has(mockmodel.User, "the word is zebra") || !request.Has(mockmodel.Assistant, "ack: the last word is okapi") {
			t.Errorf("the model did not get the earlier turns: %v", request)
		}
		agent.Quit()

		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		if again := onlySession(t, l); again.ID != id || again.Prompts != 3 {
			t.Errorf("after a second deletion, session %s is listed as %+v", id, again)
		}
	})
}
