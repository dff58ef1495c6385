package pitfalls

import (
	"os"
	"slices"
	"strings"
	"testing"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/session"
)

func TestLossyFolderNames(t *testing.T) {
	h := newHome(t)
	h.Write(".claude/projects/-a-b/"+id+".jsonl", user(1, "one", in("/a-b")))
	h.Write(".claude/projects/-a-b/"+otherID+".jsonl", user(0, "two", in("/a/b")))
	sessions := h.list(core.Filter{})
	h.equal("folders", []string{sessions[0].CWD, sessions[1].CWD}, []string{"/a-b", "/a/b"})
}

func TestHashedFolderNames(t *testing.T) {
	h := newHome(t)
	hash := session.FolderHash("/app")
	h.Write(".gemini/tmp/"+hash+"/chats/session-1.json",
		`{"sessionId":"g1","projectHash":"`+hash+`","messages":[{"id":"m","type":"user","content":"hi","timestamp":"2025-04-01T00:00:00Z"}]}`)
	h.equal("folder", h.only().CWD, "")
	_, err := h.plan(core.LaunchOptions{})
	h.refused(err, "--dir")

	h.Write(file, user(0, "another session names the folder"))
	h.equal("folder", h.list(core.Filter{})[0].CWD, "/app")
}

func TestDirectoryChangesMidSession(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "one", in(h.Dir))+user(1, "two", in(h.Path(".claude"))))
	plan, err := h.plan(core.LaunchOptions{})
	h.Check(err)
	h.equal("folder", plan.Command.Dir, h.Dir)
}

func TestMovedOrDeletedProject(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "hi", in(h.Path("gone"))))
	_, err := h.plan(core.LaunchOptions{})
	h.refused(err, h.Path("gone"), "--dir")
	plan, err := h.plan(core.LaunchOptions{Dir: "."})
	h.Check(err)
	h.equal("folder", plan.Command.Dir, h.Dir)
}

func TestSymlinks(t *testing.T) {
	h := newHome(t)
	h.Write("real/projects/-app/"+id+".jsonl", user(0, "hi", in(h.Path("real"))))
	h.Write(rollout, codex(typed("looped")))
	for link, target := range map[string]string{
		".claude": "real", "real/projects/twice": "real/projects/-app", "real/projects/loop": "real/projects/loop",
		"real/projects/-app/dead.jsonl": "nowhere", ".codex/sessions/2025/up": ".codex/sessions",
	} {
		h.Check(os.Symlink(h.Path(target), h.Path(link)))
	}
	h.wantTitles("looped", "hi")
	h.wantFaults()
	h.equal("transcripts", len(h.open().Catalog.Transcripts), 2)
	h.equal("sessions below the link", len(h.list(core.Filter{Dirs: []string{h.Path(".claude")}})), 1)
}

func TestWindowsAndWSLPaths(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "hi", in(`C:\Work\App`))+record("assistant", 1, `[{"type":"tool_use","name":"Edit","input":{"file_path":"src/a.go"}}]`))
	s := h.only()
	h.equal("folder, name and files", []any{s.CWD, s.FolderName(), s.Files()}, []any{`C:\Work\App`, "App", []string{`C:\Work\App\src\a.go`}})
	for dir, want := range map[string]int{`c:\work`: 1, `C:/WORK/app/`: 1, `C:\Wo`: 0, ".": 0} {
		h.equal("sessions below "+dir, len(h.list(core.Filter{Dirs: []string{dir}})), want)
	}
	_, err := h.plan(core.LaunchOptions{})
	h.refused(err, `C:\Work\App`, "--dir")
}

func TestRelocatedStores(t *testing.T) {
	for _, test := range []struct {
		harness, fixture, from, to, variable, value string
	}{
		{"claude", "unlabelled", ".claude", "moved", "CLAUDE_CONFIG_DIR", "moved"},
		{"codex", "bare", ".codex", "moved", "CODEX_HOME", "moved"},
		{"copilot", "folders", ".copilot", "moved", "COPILOT_HOME", "moved"},
		{"gemini", "log", ".gemini", "moved/.gemini", "GEMINI_CLI_HOME", "moved"},
		{"opencode", "database", ".local/share/opencode", "moved/opencode", "XDG_DATA_HOME", "moved"},
		{"opencode", "database", ".local/share/opencode/opencode.db", "moved/my #1?.sqlite", "OPENCODE_DB", "moved/my #1?.sqlite"},
		{"opensre", "sessions", ".opensre", "moved", "OPENSRE_HOME", "moved"},
		{"pi", "tree", ".pi/agent", "moved", "PI_CODING_AGENT_DIR", "moved"},
		{"pi", "tree", ".pi/agent/sessions/--app--", "moved", "PI_CODING_AGENT_SESSION_DIR", "moved"},
	} {
		t.Run(test.variable, func(t *testing.T) {
			h := newHome(t)
			h.fixture(test.harness, test.fixture)
			if test.to != "moved" {
				h.Check(os.Mkdir(h.Path("moved"), 0o700))
			}
			h.Check(os.Rename(h.Path(test.from), h.Path(test.to)))
			h.vars = []string{test.variable + "=" + h.Path(test.value)}
			sessions := slices.DeleteFunc(h.list(core.Filter{}), func(s *catalog.Session) bool { return !strings.HasPrefix(s.Source.Path, h.Path("moved")) })
			if len(sessions) == 0 {
				t.Fatal("the store was not found")
			}
			details, err := h.open().Show(t.Context(), sessions[0])
			h.Check(err)
			if !strings.Contains(details.ResumeLine, h.Path("moved")) {
				t.Errorf("the command would open another store: %s", details.ResumeLine)
			}
		})
	}
}

func TestPiSessionDirOfAProject(t *testing.T) {
	h := newHome(t)
	h.fixture("pi", "older")
	h.Write(".pi/settings.json", `{"sessionDir":"logs"}`)
	h.Check(os.Mkdir(h.Path("logs"), 0o700))
	h.Check(os.Rename(h.Path("flat/t_one.jsonl"), h.Path("logs/t_one.jsonl")))
	h.wantTitles("lint it", "spell-check it")
}
