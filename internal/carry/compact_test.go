package carry

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"skein/internal/session"
)

// turns is a conversation in which each tool output has about so many tokens.
func turns(count, tokens int) *History {
	var blocks []block
	for i := range count {
		n := fmt.Sprint(i + 1)
		blocks = append(blocks, prompt("ask"+n), call(n, "run"+n), result(n, strings.Repeat("out ", tokens)), reply("answer"+n))
	}
	return read(blocks...)
}

type model struct {
	prompts []string
	answer  string
	err     error
}

func (m *model) ask(_ context.Context, prompt string) (string, error) {
	m.prompts = append(m.prompts, prompt)
	return m.answer, m.err
}

func compact(t *testing.T, c Compactor, h *History) Compaction {
	t.Helper()
	done, err := c.Compact(t.Context(), h)
	if err != nil {
		t.Fatal(err)
	}
	return done
}

func TestCompactKeepsTheLatestExchangesWordForWord(t *testing.T) {
	h, m := turns(4, 1), &model{answer: ` mail a\@b `}
	h.Context, h.Summary, h.Exchanges[0][0].Text = "cluster", "long ago", "read @secrets.txt"
	expect(t, compact(t, Compactor{Ask: m.ask, Window: 100_000, Keep: 2}, h), Compaction{Changed: true, Summarised: 2, ByModel: true})
	expect(t, outline(h), "context cluster | compaction mail a@b | prompt ask3 | reply run3=out  | reply answer3 | prompt ask4 | reply run4=out  | reply answer4")
	expect(t, len(m.prompts), 1)
	for text, want := range map[string]bool{"long ago": true, "run1": true, "answer2": true, `\@secrets`: true, "ask3": false} {
		if strings.Contains(m.prompts[0], text) != want {
			t.Errorf("%q is in the request: %t, want %t", text, !want, want)
		}
	}
}

func TestCompactLeavesAShortHistoryAlone(t *testing.T) {
	m := &model{}
	expect(t, compact(t, Compactor{Ask: m.ask, Keep: 2}, turns(2, 1)), Compaction{})
	expect(t, len(m.prompts), 0)
}

func TestAHistoryOverTheWindowIsSummarisedInStretches(t *testing.T) {
	const window = 2000
	m := &model{answer: "so far"}
	compact(t, Compactor{Ask: m.ask, Window: window, Keep: 1}, turns(41, 300))
	for i, prompt := range m.prompts {
		if Estimate(prompt) > window || strings.Contains(prompt, "so far") != (i > 0) {
			t.Errorf("request %d has %d tokens: %.80q", i, Estimate(prompt), prompt)
		}
	}
	expect(t, len(m.prompts) > 1, true)
	expect(t, strings.Count(strings.Join(m.prompts, ""), "[User]\nask"), 40)
}

func TestAFailedOrEmptyAnswerGivesTheDigest(t *testing.T) {
	want := turns(3, 1)
	compact(t, Compactor{Keep: 1}, want)
	for _, m := range []*model{{answer: "half", err: errors.New("over the limit")}, {answer: " \n"}} {
		h := turns(3, 1)
		if done := compact(t, Compactor{Ask: m.ask, Window: 100_000, Keep: 1}, h); done.ByModel || done.Failure == nil {
			t.Errorf("got %+v", done)
		}
		expect(t, h.Summary, want.Summary)
	}
}

func TestCancellingGivesNoDigest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Compactor{Ask: (&model{err: ctx.Err()}).ask, Window: 100_000, Keep: 1}.Compact(ctx, turns(3, 1))
	expect(t, errors.Is(err, context.Canceled), true)
}

func TestTheBudgetIsAlwaysMet(t *testing.T) {
	oneLongTurn := func() *History {
		h := turns(60, 200)
		for _, exchange := range h.Exchanges[1:] {
			h.Exchanges[0] = append(h.Exchanges[0], exchange[1:]...)
		}
		h.Exchanges = h.Exchanges[:1]
		return h
	}
	longSummary := func() *History {
		h := turns(1, 1)
		h.Summary = strings.Repeat("word ", 20_000)
		return h
	}
	for name, history := range map[string]func() *History{"many": func() *History { return turns(60, 200) }, "one": oneLongTurn, "summary": longSummary} {
		for _, budget := range []int64{60, 200, 1000, 5000} {
			for _, ask := range []func(context.Context, string) (string, error){nil, (&model{answer: strings.Repeat("wordy ", 9000)}).ask} {
				h := history()
				last := h.Exchanges[len(h.Exchanges)-1]
				done := compact(t, Compactor{Ask: ask, Window: 100_000, Keep: 5, Budget: budget}, h)
				kept := h.Exchanges[len(h.Exchanges)-1]
				if !done.Changed || h.Tokens() > budget || kept[0].Text != last[0].Text || kept[len(kept)-1].Text != last[len(last)-1].Text {
					t.Errorf("%s in %d tokens has %d: %.300s", name, budget, h.Tokens(), outline(h))
				}
			}
		}
	}
}

func TestABudgetBelowTheLatestPromptIsRefused(t *testing.T) {
	_, err := Compactor{Keep: 1, Budget: 100}.Compact(t.Context(), read(prompt(strings.Repeat("word ", 200)), reply("ok")))
	if err == nil || !strings.Contains(err.Error(), "--budget") {
		t.Errorf("got %v", err)
	}
}

func digestOf(h *History, limit int) string {
	var d digest
	h.eachHeld(d.add)
	return d.text(h.Summary, limit)
}

func TestDigest(t *testing.T) {
	edit, failed := call("1", "patch"), result("2", "exit 1")
	edit.Files, failed.Failed = []string{"tax.go"}, true
	h := read(block{Kind: session.Compaction, Text: "Billing is off."}, prompt("fix prod-eu-2"), edit, result("1", "ok"), call("2", "make test"), failed, reply("See run_8812."))
	expect(t, digestOf(h, 4000), `This digest was made without a model, so it quotes and does not interpret.

Earlier summary:
- Billing is off.

The user asked:
- fix prod-eu-2

The agent answered:
- See run_8812.

Files edited:
- tax.go

Calls that failed:
- sh make test gave exit 1

Identifiers:
- prod-eu-2
- run_8812`)

	long := digestOf(turns(20_000, 1), 2000)
	if len(long) > 2000 || !strings.Contains(long, "- ask1\n") || !strings.Contains(long, "- ask20000\n") || !strings.Contains(long, "- [199") {
		t.Errorf("%d bytes: %s", len(long), long)
	}
}
