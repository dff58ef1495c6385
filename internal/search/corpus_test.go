package search_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/corpus"
	"skein/internal/harness"
	"skein/internal/index"
	"skein/internal/session"
)

func generated(t *testing.T) (home, *corpus.Truth) {
	h := newHome(t)
	truth, err := corpus.Generate(h.Dir, corpus.Options{Seed: 7, Sessions: 56, Steps: 3})
	h.Check(err)
	return h, truth
}

func (h home) cached() (all string) {
	for _, contents := range h.Snapshot(".cache") {
		all += strings.ToLower(contents)
	}
	return all
}

func TestEveryHarness(t *testing.T) {
	t.Parallel()
	h, truth := generated(t)
	c, err := core.Open(core.Options{Env: h.Env()})
	h.Check(err)
	find := func(query string) core.SearchResult {
		result, err := c.Search(t.Context(), core.SearchOptions{Query: query, Filter: core.Filter{Archived: true}})
		h.Check(err)
		return result
	}
	for _, needle := range truth.Needles {
		result := find(needle.Word)
		if len(result.Hits) == 0 || result.Hits[0].Session.ID != needle.ID {
			t.Errorf("%+v finds %v", needle, ids(result))
		} else if m := result.Hits[0].Matches[0]; m.Abandoned != (needle.Place == "abandoned") || m.Subagent != (needle.Place == "subagent") {
			t.Errorf("%+v matches as %+v", needle, m)
		}
	}
	// Phrases are sifted in the stored bytes, which each harness escapes in its own way.
	random := rand.New(rand.NewPCG(1, 0))
	for _, s := range c.Catalog.Sessions() {
		for _, phrase := range h.phrases(s, random) {
			if !slices.Contains(ids(find(`"`+phrase+`" harness:`+s.Harness.Info().Name)), s.ID) {
				t.Errorf("%s is not found by %q", s.Ref(), phrase)
			}
		}
	}
	c.Close()
	cached := h.cached()
	if len(truth.Secrets) == 0 || !strings.Contains(cached, strings.ToLower(truth.Needles[0].Word)) {
		t.Fatal("the check below would not see a secret")
	}
	for _, secret := range truth.Secrets {
		if tail := secret.Word[len(secret.Word)-12:]; strings.Contains(cached, strings.ToLower(tail)) {
			t.Errorf("the cache holds the end of %+v", secret)
		}
	}
}

// phrases returns a few stretches of a session's text.
func (h home) phrases(s *catalog.Session, random *rand.Rand) (found []string) {
	var blocks []session.Block
	for _, record := range h.Records(s.Transcript, harness.Request{Detail: harness.Text}) {
		blocks = append(blocks, record.Blocks...)
	}
	for range 8 {
		block := blocks[random.IntN(len(blocks))]
		_, text := index.Searchable(nil, block.Text)
		runes := []rune(text)
		start := random.IntN(len(runes) + 1)
		phrase := string(runes[start:min(start+40, len(runes))])
		if block.Kind.IsConversation() && text == block.Text && len(strings.TrimSpace(phrase)) > 10 && !strings.Contains(phrase, `" `) &&
			!strings.Contains(phrase, "\"\n") && !strings.Contains(phrase, "\"\t") {
			found = append(found, phrase)
		}
	}
	return found
}

func TestADeletedSessionLeavesTheCache(t *testing.T) {
	h := newHome(t)
	gone := h.Write(fileOf(1, "-app"), lines(1, []said{{"prompt", "quokka"}, {"tool", "wombat"}}))
	h.Write(fileOf(2, "-app"), lines(2, []said{{"prompt", "numbat"}}))
	if h.matching("wombat"); !strings.Contains(h.cached(), "wombat") {
		t.Fatal("the word was never cached")
	}
	h.Check(os.Remove(gone))
	c, err := core.Open(core.Options{Env: h.Env()}) // any command will do
	h.Check(err)
	c.Close()
	if cached := h.cached(); strings.Contains(cached, "wombat") || strings.Contains(cached, "quokka") || !strings.Contains(cached, "numbat") {
		t.Error("the cache should hold the remaining session's words, and no others")
	}
}

func TestOnlyWhatChangedIsIndexed(t *testing.T) {
	h := newHome(t)
	const sessions = 40
	for i := range sessions {
		h.Write(fileOf(i, "-app"), lines(i, []said{{"prompt", "hello"}}))
	}
	// update indexes until so many transcripts are done, and returns how many there were to do.
	update := func(enough int) int {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		totals := make(chan int, 2*sessions)
		c, err := core.Open(core.Options{Env: h.Env(), Progress: func(_ string, done, total int) {
			if totals <- total; done >= enough {
				cancel()
			}
		}})
		h.Check(err)
		defer c.Close()
		_, _ = c.UpdateIndex(ctx)
		close(totals)
		return <-totals
	}
	if first, second := update(20), update(sessions); first != sessions || second == 0 || second > 24 {
		t.Errorf("an index of %d transcripts that was interrupted after 20 had %d left", first, second)
	}
	h.Append(fileOf(3, "-app"), line(3, 1, said{"reply", "more"}))
	if grown, unchanged := update(sessions), update(sessions); grown != 1 || unchanged != 0 {
		t.Errorf("%d transcripts were read after one grew, and then %d more", grown, unchanged)
	}
}

func TestACacheThatCannotBeWritten(t *testing.T) {
	h := newHome(t)
	h.Write(fileOf(1, "-app"), lines(1, []said{{"prompt", "quokka"}}))
	h.Write(".cache", "a file in the folder's place")
	h.wantOrder("quokka", sessionID(1))
}

func TestAnyLimitServesAFirstListing(t *testing.T) {
	h := newHome(t)
	const sessions = 20 // more than are read at once
	for i := range sessions {
		h.Write(fileOf(i, "-app"), lines(i, []said{{"prompt", "hello"}}))
	}
	c, err := core.Open(core.Options{Env: h.Env()})
	h.Check(err)
	defer c.Close()
	result, err := c.ListOrSearch(t.Context(), core.SearchOptions{Limit: math.MaxInt})
	if err != nil || len(result.Hits) != sessions {
		t.Errorf("got %d sessions and %v, want %d", len(result.Hits), err, sessions)
	}
}

func TestAMatchInASubagentIsABranchPoint(t *testing.T) {
	h := newHome(t)
	own := []said{{"prompt", "hello"}, {"reply", "asking"}, {"reply", "answered"}, {"prompt", "thanks"}}
	h.Write(fileOf(1, "-app"), lines(1, own))
	h.Write(strings.TrimSuffix(fileOf(1, "-app"), ".jsonl")+"/subagents/agent-a.jsonl",
		strings.ReplaceAll(lines(1, []said{{"prompt", "look"}, {"reply", "a quokka"}}), `"e1-`, `"s1-`))
	c, err := core.Open(core.Options{Env: h.Env()})
	h.Check(err)
	defer c.Close()
	result, err := c.Search(t.Context(), core.SearchOptions{Query: "quokka"})
	h.Check(err)
	ref, err := c.Resolve(t.Context(), c.View.HitJSON(result.Hits[0]).Matches[0].Ref)
	h.Check(err)
	fork, err := c.Fork(t.Context(), ref, core.DeriveOptions{LaunchOptions: core.LaunchOptions{Dir: h.Dir}, Unlaunched: true})
	h.Check(err)
	if ref.Entry != "s1-1" || fork.Origin.Entry != "e1-1" || !strings.Contains(strings.Join(fork.Notes, ""), "subagent's") {
		t.Errorf("a fork at %q goes on from %q, with the notes %q", ref.Entry, fork.Origin.Entry, fork.Notes)
	}
}

func TestACodexForkFollowsTheFileThatItRefersTo(t *testing.T) {
	h := newHome(t)
	file := func(number int) string {
		return ".codex/sessions/2025/03/01/rollout-2025-03-01T10-00-00-" + sessionID(number) + ".jsonl"
	}
	record := func(kind, payload string) string {
		return `{"timestamp":"2025-03-01T10:00:00Z","type":"` + kind + `","payload":{` + payload + "}}\n"
	}
	prompt := func(text string) string { return record("event_msg", `"type":"user_message","message":"`+text+`"`) }
	parent := record("session_meta", `"id":"`+sessionID(1)+`"`) + prompt("hello") + prompt("quokka")
	h.Write(file(2), record("session_meta", fmt.Sprintf(`"id":%q,"history_base":{"thread_id":%q,"end_byte_offset":%d}`, sessionID(2), sessionID(1), len(parent)))+
		prompt("and then")+prompt("wombat"))
	want := func(query string, numbers ...int) {
		t.Helper()
		var sessions []string
		for _, number := range numbers {
			sessions = append(sessions, sessionID(number))
		}
		if got := h.matching(query); !slices.Equal(got, sessions) {
			t.Errorf("%s finds %v, want %v", query, got, sessions)
		}
	}
	want("wombat", 2)
	h.Write(file(1), parent)
	want("quokka", 1, 2)
	want("wombat", 2)

	h.Append(file(1), prompt("later"))
	c, err := core.Open(core.Options{Env: h.Env(), Progress: func(_ string, _, total int) {
		if total != 1 {
			t.Errorf("%d transcripts were read after the parent grew", total)
		}
	}})
	h.Check(err)
	_, err = c.UpdateIndex(t.Context())
	h.Check(err)
	c.Close()

	h.Check(os.Rename(h.Write("new", strings.Replace(parent, "quokka", "numbat", 1)), h.Path(file(1))))
	h.Append(file(2), prompt("more"))
	want("numbat", 1, 2)
	h.Check(os.Remove(h.Path(file(1))))
	want("wombat -numbat", 2)
	if strings.Contains(h.cached(), "numbat") {
		t.Error("the deleted parent's words are still cached")
	}
}
