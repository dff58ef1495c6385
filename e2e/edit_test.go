//go:build e2e

package e2e

import (
	"testing"

	"skein/internal/lab"
)

func TestEditAsksOnceAndHandsOverTheTerminal(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Write("editor.sh", `[ -t 0 ] && [ -t 1 ] && echo "on a terminal: $*" && read -r _`)
	first := l.Open(l.Repo, "skein", "edit")
	first.WaitFor("Which command opens your editor")
	first.Type("sh " + l.Path("editor.sh"))
	first.Press("Enter")
	first.WaitFor("on a terminal: " + l.Repo)
	l.Open(l.Home, "skein", "edit").WaitFor("on a terminal: " + l.Home)
}
