package search_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skein/internal/core"
)

func TestRanking(t *testing.T) {
	filler := strings.Repeat("and so on ", 30)
	// Each case lists its sessions best first. Later ones are newer, so recency alone would reverse them.
	for _, c := range []struct {
		name, query string
		sessions    [][]said
	}{
		{"prompts, then replies, then tool output", "webhook", [][]said{
			{{"prompt", "fix the webhook"}}, {{"reply", "the webhook is fixed"}}, {{"tool", "webhook webhook webhook"}},
		}},
		{"whole words above parts", "retry", [][]said{
			{{"prompt", "add a retry."}}, {{"prompt", "rename handleWebhookRetry"}}, {{"reply", "a retry"}}, {{"reply", "retrying"}},
		}},
		{"words close together", "flaky test", [][]said{
			{{"prompt", "the flaky test"}},
			{{"prompt", "the test is sometimes flaky"}},
			{{"prompt", "flaky " + filler + "test"}},
			{{"prompt", "flaky"}, {"reply", "yes"}, {"prompt", "test"}},
		}},
		{"every word counts", "tax rounding", [][]said{
			{{"prompt", "tax"}, {"prompt", "rounding"}}, {{"prompt", "tax"}, {"reply", "rounding"}}, {{"tool", "tax rounding"}},
		}},
		{"any white space", `"page break"`, [][]said{
			{{"prompt", "page\fbreak"}}, {{"reply", "page\u2028break"}}, {{"reply", "page\u0085breaks"}}, {{"tool", "page\vbreak"}},
		}},
		{"a phrase", `"connection reset"`, [][]said{
			{{"prompt", "Connection\n  reset by peer"}}, {{"tool", "connection reset"}}, {{"tool", "reconnection resets"}},
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHome(t)
			var want []string
			for i, records := range c.sessions {
				h.Write(fileOf(i, "-app"), lines(i, append([]said{{"prompt", "hello"}}, records...)))
				want = append(want, sessionID(i))
			}
			h.wantOrder(c.query, want...)
		})
	}
}

// wantOrder also checks that neither a limit nor the lack of an index changes the order.
func (h home) wantOrder(query string, want ...string) {
	h.Helper()
	for _, noCache := range []bool{false, true} {
		for _, limit := range []int{len(want) + 1, 1, math.MaxInt} {
			got := ids(h.search(core.Options{NoCache: noCache}, core.SearchOptions{Query: query, Limit: limit}))
			if !slices.Equal(got, want[:min(limit, len(want))]) {
				h.Errorf("%s with limit %d, no cache %t: got %v, want %v", query, limit, noCache, got, want)
			}
		}
	}
}

func TestTitlesComeFirstAndEqualsGoByRecency(t *testing.T) {
	h := newHome(t)
	h.Write(fileOf(1, "-app"), lines(1, []said{{"prompt", "hello"}})+`{"type":"custom-title","customTitle":"Invoice export"}`+"\n")
	h.Write(fileOf(2, "-app"), lines(2, []said{{"prompt", "the invoice"}}))
	h.Write(fileOf(3, "-app"), lines(3, []said{{"prompt", "an invoice"}}))
	h.wantOrder("invoice", sessionID(1), sessionID(3), sessionID(2))
}

func TestInheritedTextDoesNotCrowdOutTheParent(t *testing.T) {
	h := newHome(t)
	shared := `{"type":"message","id":"a","parentId":null,"timestamp":"2025-03-01T10:01:00Z","message":{"role":"user","content":"the ledger drifts"}}` + "\n"
	parent := h.Write(".pi/agent/sessions/--app--/2025-03-01T10-00-00-000Z_"+sessionID(1)+".jsonl",
		`{"type":"session","version":3,"id":"`+sessionID(1)+`","timestamp":"2025-03-01T10:00:00Z","cwd":"/app"}`+"\n"+shared)
	h.Write(".pi/agent/sessions/--app--/2025-03-02T10-00-00-000Z_"+sessionID(2)+".jsonl",
		`{"type":"session","version":3,"id":"`+sessionID(2)+`","timestamp":"2025-03-02T10:00:00Z","cwd":"/app","parentSession":"`+parent+`"}`+"\n"+shared+
			`{"type":"message","id":"b","parentId":"a","timestamp":"2025-03-02T10:01:00Z","message":{"role":"user","content":"try decimals"}}`+"\n")
	h.Write(fileOf(3, "-app"), lines(3, []said{{"prompt", "hello"}, {"tool", "ledger.go"}}))
	h.wantOrder("ledger", sessionID(1), sessionID(3), sessionID(2))
	h.wantOrder("ledger decimals", sessionID(2))
}

func TestCopiesThatSkeinMadeOrInferredRankBelowTheirParent(t *testing.T) {
	h := newHome(t)
	shared := strings.ReplaceAll(lines(1, []said{{"prompt", "the ledger drifts"}, {"reply", "by a cent"}}), `"/app"`, strconv.Quote(h.Dir))
	h.Write(fileOf(1, "-app"), shared)
	h.Write(fileOf(2, "-app"), shared+strings.Replace(line(2, 2, said{"prompt", "try decimals"}), "e2-1", "e1-1", 1))
	c, err := core.Open(core.Options{Env: h.Env()})
	h.Check(err)
	ref, err := c.Resolve(t.Context(), sessionID(1))
	h.Check(err)
	carried, err := c.Carry(t.Context(), ref, core.DeriveOptions{Unlaunched: true})
	h.Check(err)
	h.wantOrder("ledger", sessionID(1), carried.ID, sessionID(2))
	h.wantOrder("cent", sessionID(1), carried.ID, sessionID(2))
}

func TestPagesNeitherSkipNorRepeat(t *testing.T) {
	h := newHome(t)
	const sessions, page = 70, 10
	for i := range sessions { // the oldest, which are read last, have their words closest
		h.Write(fileOf(i, "-app"), lines(i, []said{{"prompt", "hello"}, {"prompt", "flaky " + strings.Repeat("so ", i) + "test"}}))
	}
	var paged []string
	for offset := 0; offset < sessions; offset += page {
		paged = append(paged, ids(h.search(core.Options{}, core.SearchOptions{Query: "flaky test", Limit: offset + page, Paged: true}))[offset:]...)
	}
	if slices.Sort(paged); len(slices.Compact(paged)) != sessions {
		t.Errorf("the pages do not hold each of the %d sessions once", sessions)
	}
}
