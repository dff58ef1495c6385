package pitfalls

import (
	"strings"
	"testing"
	"time"

	"skein/internal/harness"
)

// savedOnWindows is text as an editor there leaves it.
func savedOnWindows(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestTranscriptsSavedOnWindows(t *testing.T) {
	for name, opening := range openings {
		h := newHome(t)
		h.Write(name, savedOnWindows(opening+"\n"))
		h.wantTitles("hi")
		h.wantFaults()
	}
}

func TestSideFilesSavedOnWindows(t *testing.T) {
	for _, test := range []struct{ transcript, name, text string }{
		{geminiFile, ".gemini/tmp/app/.project_root", "/app\n"},
		{geminiFile, ".gemini/projects.json", `{"projects":{"/app":"app"}}` + "\n"},
		{copilotFile, ".copilot/session-state/" + id + "/workspace.yaml", "cwd: /app\n"},
	} {
		h := newHome(t)
		h.Write(test.transcript, openings[test.transcript])
		h.Write(test.name, savedOnWindows(test.text))
		h.equal(test.name, h.only().CWD, "/app")
	}
}

func TestSettingsWithCommentsSavedOnWindows(t *testing.T) {
	h := newHome(t)
	h.Write(geminiFile, openings[geminiFile])
	h.Write(".gemini/settings.json", savedOnWindows("// for good\n"+`{"general":{"sessionRetention":{"enabled":false}}}`))
	s := h.only()
	h.equal("expiry", s.Harness.(harness.Expirer).Expiry(harness.Target{Source: s.Source}, time.Now()), time.Time{})
}
