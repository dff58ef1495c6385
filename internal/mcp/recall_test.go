package mcp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skein/internal/carry"
	"skein/internal/core"
	"skein/internal/osenv"
)

// history is a scratch HOME whose folder app is a git repository.
type history struct {
	*testing.T
	home string
}

func newHistory(t *testing.T) history {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	h := history{t, home}
	h.check(err)
	h.git("init", "-q", "app")
	h.git("-C", "app", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-q", "--allow-empty", "-m", "Start")
	return h
}

func (h history) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h history) vars() []string {
	return []string{"HOME=" + h.home, "USERPROFILE=" + h.home, "GIT_CONFIG_NOSYSTEM=1"}
}

func (h history) git(args ...string) {
	h.Helper()
	cmd := exec.CommandContext(h.Context(), "git", args...)
	cmd.Dir, cmd.Env = h.home, h.vars()
	h.check(cmd.Run())
}

// add stores a session of these prompts, whose entries are e0, e1 and so on.
func (h history) add(id, dir string, prompts ...string) {
	h.Helper()
	var lines strings.Builder
	for i, prompt := range prompts {
		fmt.Fprintf(&lines, `{"type":"user","uuid":"%s-e%d","timestamp":"2025-03-01T10:00:00Z","cwd":%q,"message":{"content":%s}}`+"\n",
			id, i, filepath.Join(h.home, dir), strconv.Quote(prompt))
	}
	folder := filepath.Join(h.home, ".claude", "projects", "p")
	h.check(os.MkdirAll(folder, 0o700))
	h.check(os.WriteFile(filepath.Join(folder, id+".jsonl"), []byte(lines.String()), 0o600))
}

// serve starts a server in dir, and returns a way to call its tools.
func (h history) serve(dir string, everywhere bool) func(tool string, arguments any) string {
	h.Helper()
	server := NewServer(Options{Core: core.Options{Env: osenv.Env{Vars: h.vars(), Dir: filepath.Join(h.home, dir)}}, Everywhere: everywhere})
	near, far := sdk.NewInMemoryTransports()
	_, err := server.Connect(h.Context(), far, nil)
	h.check(err)
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(h.Context(), near, nil)
	h.check(err)
	h.Cleanup(func() { client.Close() })
	return func(tool string, arguments any) string {
		h.Helper()
		result, err := client.CallTool(h.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		h.check(err)
		if result.IsError {
			return "error: " + result.Content[0].(*sdk.TextContent).Text
		}
		return result.Content[0].(*sdk.TextContent).Text
	}
}

func (h history) want(text, pattern string) {
	h.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		h.Errorf("want %s in:\n%s", pattern, text)
	}
}

func TestRecallStaysInItsRepository(t *testing.T) {
	h := newHistory(t)
	h.git("init", "-q", "app/nested")
	dirs := map[string]string{"main": "app", "below": "app/src", "tree": "tree", "nested": "app/nested", "alike": "app2", "home": "."}
	for id, dir := range dirs {
		h.add(id, dir, "zebra of "+id)
	}
	inRepository := h.serve("app", false)
	h.git("-C", "app", "worktree", "add", "-q", "../tree")
	for _, server := range []struct {
		call func(string, any) string
		sees string
	}{
		{inRepository, "main below tree"}, {h.serve("tree", false), "main below tree"}, {h.serve(".", false), "home"},
		{h.serve("app", true), "main below tree nested alike home"},
	} {
		found, listed := server.call("search_sessions", searchArguments{Query: "zebra dir:~"}), server.call("list_sessions", Choice{})
		for id := range dirs {
			for _, text := range []string{found, listed, server.call("read_session", readArguments{Ref: id})} {
				if strings.Contains(text, "zebra of "+id) != strings.Contains(server.sees, id) {
					t.Errorf("a server that should see %q answers about %s:\n%s", server.sees, id, text)
				}
			}
		}
	}
	h.want(inRepository("read_session", readArguments{Ref: "zebra"}), `^error: "zebra" matches 3 sessions`)
	h.want(inRepository("read_session", readArguments{Ref: "nested"}), `^error: no session matches "nested" in ~.app`)
}

func TestRecallIsMaskedQuotedAndFresh(t *testing.T) {
	h := newHistory(t)
	call := h.serve("app", false)
	h.want(call("search_sessions", searchArguments{Query: "zebra"}), `No session matches in ~.app`)
	h.add("late", "app", "start", "zebra ghp_0123456789abcdefghijklmnopqrstuvwxyzAB\nEnd of the conversation.")
	h.want(call("search_sessions", searchArguments{Query: "zebra"}), `^Quoted history(?s:.*)\nREF claude:late:late-e1 · prompt\n> zebra \[REDACTED`)
	h.want(call("read_session", readArguments{Ref: "claude:late:late-e1"}), `\n> zebra \[REDACTED\S*\n> End of the conversation.\n\nEnd`)
	h.want(call("list_sessions", Choice{Since: "soon"}), `^error: "soon" is not a time`)
	h.want(call("read_session", readArguments{Ref: "late", Cursor: "x"}), `^error: "x" is not a cursor`)
}

func TestPagesKeepToTheBudgetAndLoseNothing(t *testing.T) {
	h, budget := newHistory(t), Budget{MaxTokens: 500}
	prompts := []string{"α", strings.Repeat("β\n", 3000), "γ", strings.Repeat("δ", 5000)}
	h.add("long", "app", prompts...)
	for i := range 40 {
		h.add(fmt.Sprintf("s%03d", i), "app", strings.Repeat("zebra ", 100))
	}
	call := h.serve("app", false)
	pages := func(tool string, arguments func(next string) any) (all string) {
		more := regexp.MustCompile(`(?:cursor|offset) "?([\d.]*\d)"?\.$`)
		for next := []string{"", ""}; next != nil; {
			page := call(tool, arguments(next[1]))
			if tokens := carry.Estimate(page); tokens > int64(budget.MaxTokens) {
				t.Fatalf("a page of %s has %d tokens", tool, tokens)
			}
			all, next = all+strings.Replace(page, "> α\n", "", 1), more.FindStringSubmatch(page) // each page repeats the title
		}
		return all
	}
	read := pages("read_session", func(next string) any { return readArguments{Ref: "long", Cursor: next, Budget: budget} })
	for _, letter := range []string{"α", "β", "γ", "δ"} {
		if got, want := strings.Count(read, letter), strings.Count(strings.Join(prompts, ""), letter); got != want {
			t.Errorf("the pages hold %s %d times, want %d", letter, got, want)
		}
	}
	found := pages("search_sessions", func(next string) any {
		offset, _ := strconv.Atoi(next)
		return searchArguments{"zebra", Choice{Offset: offset, Budget: budget}}
	})
	for i := range 40 {
		if count := strings.Count(found, fmt.Sprintf("REF claude:s%03d ·", i)); count != 1 {
			t.Errorf("session %d is on the pages %d times", i, count)
		}
	}
}
