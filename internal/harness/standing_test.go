package harness_test

import (
	"strings"
	"testing"

	"skein/internal/harness"
	"skein/internal/harness/all"
)

func TestStandingKeepsNoPromptSessionOrSecret(t *testing.T) {
	for line, want := range map[string][2]string{
		"claude --add-dir a b --effort=high --verbose fix-it":   {"--add-dir a b --effort=high --verbose", ""},
		"claude --agent x fix-it --continue --session-id 1 -c":  {"--agent x", "--continue --session-id -c"},
		`claude --mcp-config a.json {"env":1} -- --verbose`:     {"", "--mcp-config"},
		"claude --append-system-prompt -be-brief":               {"", "--append-system-prompt -b"},
		"codex -c effort=high -c mcp_servers.x.env.A=hunter2":   {"-c effort=high", "-c"},
		"pi --api-key=hunter2 -khunter2 --skill glpat-" + token: {"", "--api-key --skill -k"},
		"opensre --verbose": {"", "--verbose"},
	} {
		words := strings.Fields(line)
		h, err := all.Find(words[0])
		if err != nil {
			t.Fatal(err)
		}
		kept, left := harness.Standing(h, words[1:])
		if got := [2]string{strings.Join(kept, " "), strings.Join(left, " ")}; got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

const token = "a1B2c3D4e5F6g7H8i9J0"
