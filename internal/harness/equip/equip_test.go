package equip_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/harness/equip"
	"skein/internal/osenv"
	"skein/internal/session"
)

// launch is a worktree of ~/app, and a HOME that holds the person's files.
type launch struct {
	t   *testing.T
	kit harness.Kit
}

func newLaunch(t *testing.T, level session.Permissions, files ...string) *launch {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files = append(files, "app/.git/HEAD", "", "tree/.git", "")
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(home, files[i])
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write fails if this does
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(files[i+1], "$HOME", home)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := osenv.Env{Vars: []string{"HOME=" + home}, Dir: home}
	return &launch{t, harness.Kit{
		Equipment: harness.Equipment{Hook: []string{"skein", "__hook"}, Server: []string{"skein", "mcp"}, Briefing: "Be brief.", Commit: true},
		Env:       env, Permissions: level, Folder: env.Abs("launch"),
		Worktree: &harness.Worktree{
			Root: env.Abs("tree"), Main: env.Abs("app"), Common: env.Abs("app/.git"), Admin: env.Abs("app/.git/worktrees/tree"), Branch: "refs/heads/skein/tree",
		},
	}}
}

func (l *launch) start(name string, args ...string) (harness.Command, error) {
	h, _ := all.Find(name)
	c, _, err := h.(harness.Starter).Start(harness.Options{
		Env: l.kit.Env, Dir: l.kit.Worktree.Root, Permissions: l.kit.Permissions, Args: args, Prompt: "--settings",
	})
	if err != nil {
		l.t.Fatal(err)
	}
	return c, h.(harness.Equipper).Equip(&c, l.kit)
}

// given returns all that a CLI is given: its arguments, its variables and the launch's own files.
func (l *launch) given(name string, args ...string) string {
	l.t.Helper()
	c, err := l.start(name, args...)
	if err != nil {
		l.t.Fatal(err)
	}
	if last := c.Argv[len(c.Argv)-1]; slices.Contains(c.Argv, "--") && last != "--settings" {
		l.t.Errorf("%q follows the prompt", last)
	}
	text := strings.Join(slices.Concat(c.Argv, c.Set), " ")
	_ = filepath.WalkDir(l.kit.Folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			text += "\n" + string(data)
		}
		return nil
	})
	return strings.ReplaceAll(text, l.kit.Env.Home(), "~")
}

func TestThePersonsChoicesSurvive(t *testing.T) {
	for _, test := range []struct {
		harness                 string
		args, vars, files, want []string
	}{
		{harness: "claude", args: []string{"--settings", `{"permissions":{"allow":["Read"]},"model":"m"}`, "--append-system-prompt=Mine."},
			want: []string{`"allow":["Read","mcp__skein"]},"model":"m"`, "Mine.\n\nBe brief."}},
		{harness: "claude", args: []string{"--settings=own.json"}, files: []string{"tree/own.json", `{"model":"m"}`}, want: []string{`{"model":"m","hooks"`}},
		{harness: "copilot", vars: []string{"COPILOT_CUSTOM_INSTRUCTIONS_DIRS=/mine"}, want: []string{"DIRS=/mine,~/launch/instructions"}},
		{harness: "opencode", vars: []string{"OPENCODE_CONFIG_CONTENT={\"instructions\": [\"mine.md\",], // why\n}"},
			want: []string{`"instructions":["mine.md","~/launch/briefing.md"]`, `{"edit":"deny","bash":"deny","skein_*":"allow"}`}},
		{harness: "pi", want: []string{"--tools read,grep,find,ls,mcp__skein__* "}},
		{harness: "gemini", files: []string{".gemini/settings.json", `/* mine */ {"mcp":{"allowed":["db"]},"hooks":{"AfterAgent":[1]}}`, ".gemini/GEMINI.md", "Mine."},
			want: []string{`"allowed":["db","skein"]`, `"AfterAgent":[1,{`, `"~/.gemini/policies"]`, "Mine.\n\nBe brief."}},
	} {
		l := newLaunch(t, session.ReadOnly, test.files...)
		l.kit.Env = l.kit.Env.With(test.vars, nil)
		given := l.given(test.harness, test.args...)
		for _, want := range test.want {
			if !strings.Contains(given, want) {
				t.Errorf("%s lacks %s in:\n%s", test.harness, want, given)
			}
		}
	}
}

func TestWhatCannotBeMergedIsRefused(t *testing.T) {
	for _, test := range [][]string{
		{"the value of --settings is not", "claude", "--settings", "{broken"},
		{"missing.json", "claude", "--settings", "missing.json"},
		{"move them to config.toml", "codex", "-c", "hooks.Stop=[]"},
		{"--no-mcp", "pi", "--no-mcp"},
		{"settings.json is not a JSON object", "gemini"},
	} {
		_, err := newLaunch(t, session.All, ".gemini/settings.json", "[").start(test[1], test[2:]...)
		if err == nil || !strings.Contains(err.Error(), test[0]) {
			t.Errorf("%q: got %v", test, err)
		}
	}
}

func TestOnlyEditIsWidenedForCommits(t *testing.T) {
	for name, grant := range map[string]string{
		"claude": "git commit", "codex": "--add-dir ~/app/.git/refs/heads/skein ", "copilot": "git commit", "opencode": "git commit", "gemini": "git commit",
	} {
		for _, level := range []session.Permissions{session.ReadOnly, session.Ask, session.Edit} {
			if got := strings.Contains(newLaunch(t, level).given(name), grant); got != (level == session.Edit) {
				t.Errorf("%s at %s: may commit is %t", name, level, got)
			}
		}
	}
	l := newLaunch(t, session.Edit)
	l.kit.Worktree.Branch = "refs/heads/main"
	if given := l.given("codex"); strings.Contains(given, ".git/refs") {
		t.Errorf("the person's branches are writable: %s", given)
	}
}

func TestAWorktreeIsAsTrustedAsItsCheckout(t *testing.T) {
	for _, test := range []struct {
		gemini, pi string
		want       bool
	}{
		{`{"$HOME/app":"TRUST_FOLDER"}`, `{"$HOME/app":true}`, true},
		{`{}`, `{"$HOME/app":null}`, false},
		{`{"$HOME/ap":"TRUST_FOLDER"}`, `{"$HOME/ap":true}`, false},
		{`{"$HOME/app":"DO_NOT_TRUST"}`, `{"$HOME/app":false}`, false},
		{`{"$HOME/app":"TRUST_FOLDER","$HOME/tree":"DO_NOT_TRUST"}`, `{"$HOME/app":true,"$HOME/tree":false}`, false},
		{`{"$HOME/app/sub":"TRUST_PARENT"}`, `{"$HOME":null,"$HOME/app":true}`, true},
	} {
		for name, grant := range map[string]string{"gemini": "GEMINI_CLI_TRUST_WORKSPACE=true", "pi": "--approve"} {
			l := newLaunch(t, session.All, ".gemini/trustedFolders.json", test.gemini, ".pi/agent/trust.json", test.pi)
			if got := strings.Contains(l.given(name), grant); got != test.want {
				t.Errorf("%s with %v: trusted is %t", name, test, got)
			}
		}
	}
}

func TestOpenCodeGetsNoPluginThatWaitsForAnInstall(t *testing.T) {
	installed := []string{
		".config/opencode/package-lock.json", `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"1"}}}}`, ".config/opencode/node_modules/x", "",
	}
	for i, files := range [][]string{installed, nil, installed[:2:2], slices.Concat(installed, []string{"tree/.opencode/agent.md", ""})} {
		if got := strings.Contains(newLaunch(t, session.All, files...).given("opencode"), `"plugin":["file://`); got != (i == 0) {
			t.Errorf("with %q: has the plugin is %t", files, got)
		}
	}
}

func TestSignals(t *testing.T) {
	for _, test := range []struct {
		harness, event, payload string
		want                    harness.Signal
	}{
		{"claude", "SessionStart", `{"session_id":"s","source":"clear"}`, harness.Signal{Event: harness.Opened, Session: "s"}},
		{"claude", "SessionStart", `{"session_id":"s","source":"compact"}`, harness.Signal{Event: harness.Compacted, Session: "s"}},
		{"claude", "PreToolUse", `{"session_id":"s","agent_id":"a"}`, harness.Signal{}},
		{"claude", "Stop", `{`, harness.Signal{}},
		{"codex", "PermissionRequest", `{"session_id":"s","agent_id":"a","tool_name":"Bash"}`, harness.Signal{Event: harness.Asking, Detail: "Bash"}},
		{"copilot", "notification", `{"notification_type":"shell_completed"}`, harness.Signal{}},
		{"copilot", "agentStop", `{"sessionId":"sub","transcriptPath":"/s/events.jsonl"}`, harness.Signal{}},
		{"gemini", "Other", `{}`, harness.Signal{}},
		{"pi", "interrupted", `{"session":"s"}`, harness.Signal{Event: harness.Interrupted, Session: "s"}},
		{"opencode", "other", `{"session":"s"}`, harness.Signal{}},
	} {
		h, _ := all.Find(test.harness)
		if got, ok := h.(harness.Equipper).Signal(test.event, []byte(test.payload)); ok != (test.want.Event != "") || ok && got != test.want {
			t.Errorf("%v: got %+v, %t", test, got, ok)
		}
	}
}

func TestALetterThatNobodyCollectsIsTakenBack(t *testing.T) {
	to := harness.Address{Folder: t.TempDir()}
	box := filepath.Join(to.Folder, "mailbox")
	if err := os.Mkdir(box, 0o700); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := equip.Post(ctx, to, "hello")
	if left, _ := os.ReadDir(box); !errors.Is(err, harness.ErrNoChannel) || len(left) > 0 {
		t.Errorf("got %v, and %d letters are left", err, len(left))
	}
}
