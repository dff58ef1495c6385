package search_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"skein/internal/core"
	"skein/internal/harness/harnesstest"
	"skein/internal/osenv"
)

// indexIn makes the test binary a process that only indexes, for tests to kill or race with.
const indexIn = "SKEIN_TEST_INDEX_IN"

func TestMain(m *testing.M) {
	if dir := os.Getenv(indexIn); dir != "" {
		c, err := core.Open(core.Options{Env: osenv.Env{Vars: []string{"HOME=" + dir, "USERPROFILE=" + dir}, Dir: dir}})
		if err == nil {
			fmt.Println("started")
			_, err = c.UpdateIndex(context.Background())
			c.Close()
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

type home struct{ harnesstest.Home }

func newHome(t testing.TB) home { return home{harnesstest.NewHome(t)} }

// said is one record: its part is prompt, reply or tool.
type said struct{ part, text string }

func sessionID(number int) string { return fmt.Sprintf("%08d-0000-4000-8000-000000000000", number) }

func fileOf(number int, project string) string {
	return ".claude/projects/" + project + "/" + sessionID(number) + ".jsonl"
}

// line writes the n-th record of a session as Claude Code does. A session with a greater number is newer.
func line(number, n int, s said) string {
	text, _ := json.Marshal(s.text)
	role, content := "user", string(text)
	switch s.part {
	case "reply":
		role, content = "assistant", `[{"type":"text","text":`+content+`}]`
	case "tool":
		content = `[{"type":"tool_result","tool_use_id":"t","content":` + content + `}]`
	}
	parent := "null"
	if n > 0 {
		parent = fmt.Sprintf(`"e%d-%d"`, number, n-1)
	}
	at := time.Date(2025, 3, 1, number, 0, n, 0, time.UTC).Format(time.RFC3339)
	return fmt.Sprintf(`{"type":%q,"uuid":"e%d-%d","parentUuid":%s,"cwd":"/app","timestamp":%q,"message":{"role":%q,"content":%s}}`+"\n",
		role, number, n, parent, at, role, content)
}

func lines(number int, records []said) string {
	var all strings.Builder
	for n, s := range records {
		all.WriteString(line(number, n, s))
	}
	return all.String()
}

// search runs one command's worth of work.
func (h home) search(options core.Options, search core.SearchOptions) core.SearchResult {
	h.Helper()
	options.Env = h.Env()
	c, err := core.Open(options)
	h.Check(err)
	defer c.Close()
	result, err := c.Search(h.Context(), search)
	h.Check(err)
	return result
}

func ids(result core.SearchResult) (found []string) {
	for _, hit := range result.Hits {
		found = append(found, hit.Session.ID)
	}
	return found
}

// matching returns the sessions that match a query as it was typed, in order of id.
func (h home) matching(query string) []string {
	h.Helper()
	result := h.search(core.Options{}, core.SearchOptions{Query: query})
	if len(result.Corrections) > 0 {
		return nil
	}
	return slices.Sorted(slices.Values(ids(result)))
}
