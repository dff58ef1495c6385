//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"skein/internal/lab"
)

const readTranscript = ".claude/projects/p/3f9a1c20-0000-4000-8000-000000000001.jsonl"

// chain writes Claude Code records, each below the last. Their ids count up from e0000000.
func chain(contents ...any) string {
	var lines strings.Builder
	for i, content := range contents {
		encoded, _ := json.Marshal(content)
		fmt.Fprintf(&lines, `{"type":%q,"uuid":"e%07d","message":{"content":%s}}`+"\n", []string{"user", "assistant"}[i%2], i, encoded)
	}
	return lines.String()
}

func TestExportedPageRunsNothingAndFetchesNothing(t *testing.T) {
	l := lab.New(t)
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	markup := strings.ReplaceAll(`</title></pre></details><script>document.documentElement.setAttribute('data-ran', 1)</script>

<img src="URL/a" onerror="document.documentElement.setAttribute('data-ran', 2)"><link rel="stylesheet" href="URL/b"><iframe src="URL/c"></iframe>

![chart](URL/d) [click](javascript:alert(1)) <javascript:alert(2)> <a href="javascript:alert(3)">x</a>`, "URL", server.URL)
	type block = map[string]any
	l.Write(readTranscript, chain(markup,
		[]block{{"type": "text", "text": markup}, {"type": "tool_use", "id": "c", "name": markup, "input": block{markup: markup}}},
		[]block{{"type": "tool_result", "tool_use_id": "c", "content": markup}}))
	l.Output(l.Home, "skein", "export", "3f9a", "-o", "page.html")

	load := func(page string) (dom string, ran bool, fetched int64) {
		l.Write("loaded.html", page)
		argv := []string{"chromium", "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
			"--disable-component-update", "--disable-sync", "--user-data-dir=" + l.Path("profile"), "--virtual-time-budget=2000"}
		if os.Geteuid() == 0 || lab.Isolated() { // its own sandbox starts in neither
			argv = append(argv, "--no-sandbox")
		}
		dom = l.Output(l.Home, append(argv, "--dump-dom", "file://"+l.Path("loaded.html"))...)
		return dom, regexp.MustCompile(`<html[^>]*data-ran`).MatchString(dom), requests.Swap(0)
	}
	page := l.Read("page.html")
	unguarded := regexp.MustCompile(`<meta http-equiv="Content-Security-Policy"[^>]*>`).ReplaceAllString(page, "")
	if _, ran, fetched := load(strings.Replace(unguarded, "<main>", "<main>"+markup, 1)); !ran || fetched == 0 {
		t.Fatalf("the check is blind: unescaped markup ran %v and made %d requests", ran, fetched)
	}
	// Escaping and the policy must each be enough alone.
	if _, ran, fetched := load(strings.Replace(page, "<main>", "<main>"+markup, 1)); ran || fetched > 0 {
		t.Errorf("under the policy, unescaped markup ran %v and made %d requests", ran, fetched)
	}
	for name, page := range map[string]string{"as exported": page, "without its policy": unguarded} {
		dom, ran, fetched := load(page)
		if live := regexp.MustCompile(`(?i)<(script|img|iframe|link)|<a [^>]*href="javascript`).FindString(dom); ran || fetched > 0 || live != "" {
			t.Errorf("%s, the page ran %v, made %d requests and holds %q", name, ran, fetched, live)
		}
		if count := strings.Count(dom, "&lt;script&gt;"); count < 4 {
			t.Errorf("%s, the page shows the script as text only %d times", name, count)
		}
	}
}

func TestLogInLess(t *testing.T) {
	l := lab.New(t)
	var contents []any
	for i := range 300 {
		contents = append(contents, fmt.Sprintf("message %d.", i))
	}
	l.Write(readTranscript, chain(contents...))

	pane := l.Open(l.Home, "skein", "log", "3f9a:e0000201")
	pane.Until("the entry is at the top", func(screen string) bool { return strings.HasPrefix(strings.TrimSpace(screen), "e0000201") })
	pane.Press("C-c")
	pane.Until("the start shows", func(screen string) bool {
		pane.Press("g") // less drops what is typed while it handles the interrupt
		return strings.Contains(screen, "message 2.")
	})
	pane.Press("G")
	pane.WaitFor("message 299.")
	pane.Press("q")
	if status := pane.WaitExit(); status != 0 {
		t.Errorf("leaving the pager gave status %d", status)
	}
}

func TestLogFollowsEachCLI(t *testing.T) {
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		id := l.Headless(cli, l.Repo, "the word is zebra")
		log := l.OpenSized(100, 60, l.Home, "skein", "log", id, "--follow")
		log.WaitFor("ack: the word is zebra")
		l.Open(l.Home, "skein", "resume", id).Agent(cli).Ask("now it is okapi")
		log.WaitFor("ack: now it is okapi")
		if screen := log.Screen(); strings.Count(screen, "ack: ") != 2 || strings.Count(screen, "── Turn") != 2 || strings.Contains(screen, "Rewound") {
			t.Errorf("want each turn once:\n%s", screen)
		}
	})
}
