package proc

import (
	"strings"
	"testing"
)

func TestProgram(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/codex resume 1":                                         "codex resume 1",
		"node --no-warnings /usr/bin/gemini -r 1":                         "gemini -r 1",
		"python3.12 /venv/bin/opensre":                                    "opensre",
		"/npm/bin/.opencode -s 1":                                         "opencode -s 1",
		`C:\node.exe C:\node_modules\@google\gemini-cli\dist\index.js -r`: "gemini -r",
		"node /node_modules/@earendil-works/pi-coding-agent/dist/cli.js":  "pi",
		"node /node_modules/@someone/claude-code-router/cli.js":           "claude-code-router",
		"node /app/index.js":                                              "index",
	} {
		name, args := Process{Argv: strings.Fields(line)}.Program()
		if got := strings.Join(append([]string{name}, args...), " "); got != want {
			t.Errorf("%s runs %q, want %q", line, got, want)
		}
	}
}
