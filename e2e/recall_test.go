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

func TestAnAgentRecallsAnotherHarnessesSession(t *testing.T) {
	manual, err := os.ReadFile("../docs/recall.md")
	if err != nil {
		t.Fatal(err)
	}
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		other := lab.Pi
		if cli.Name == other.Name {
			other = lab.Claude
		}
		id := l.Headless(other, l.Repo, "the zebra was fixed by the quokka")
		l.Output(l.Home, "sh", "-c", string(regexp.MustCompile(cli.Program+" mcp add [^`\n]+").Find(manual)))

		l.Headless(cli, l.Repo, "recall it\n"+mockmodel.Use("search_sessions", map[string]string{"query": "zebra"}), cli.AllowAll...)
		requests := l.Model.Requests(mockmodel.Prompted("recall it"))
		answer := strings.Join(requests[len(requests)-1].Results(), "\n")
		if !strings.Contains(answer, "fixed by the quokka") || !strings.Contains(answer, "REF "+other.Program+":"+id[:8]) {
			t.Errorf("the model was not told of %s's session: %v", other.Name, requests[len(requests)-1])
		}
		if strings.Contains(answer, "REF "+cli.Program+":") {
			t.Errorf("the asker found its own question:\n%s", answer)
		}
	})
}
