package carry

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"skein/internal/harness/claude"
	"skein/internal/harness/harnesstest"
	"skein/internal/transcript"
)

// openWith stores a Claude Code session and reads its shape. A step is an id, whose first letter says what
// it is, with "<parent" unless it follows the one before. A result has the number of its call.
func openWith(t *testing.T, steps, output string) *transcript.Transcript {
	var lines strings.Builder
	previous := ""
	for step := range strings.FieldsSeq(steps) {
		id, parent, attached := strings.Cut(step, "<")
		if !attached {
			parent = previous
		}
		role, content := "assistant", ""
		switch id[0] {
		case 'p':
			role, content = "user", `{"type":"text","text":"prompt `+id+`"}`
		case 'a':
			content = `{"type":"text","text":"answer ` + id + `"}`
		case 's':
			role, content = "user", `{"type":"text","text":"This session is being continued from a previous conversation"}`
		case 't':
			content = `{"type":"thinking","thinking":"hmm"}`
		case 'c':
			content = `{"type":"tool_use","id":"` + id[1:] + `","name":"Bash","input":{}}`
		case 'r':
			role, content = "user", `{"type":"tool_result","tool_use_id":"`+id[1:]+`","content":"`+output+`"}`
		case 'b':
			role = "system"
		}
		fmt.Fprintf(&lines, `{"type":%q,"uuid":%q,"parentUuid":%q,"cwd":"/app","message":{"content":[%s]}}`+"\n", role, id, parent, content)
		previous = id
	}
	home := harnesstest.NewHome(t)
	home.Write(".claude/projects/app/11111111.jsonl", lines.String())
	c := home.Catalog(claude.Harness{})
	opened, err := transcript.Open(t.Context(), c, c.Transcripts[0])
	home.Check(err)
	return opened
}

func TestAt(t *testing.T) {
	for _, c := range []struct{ name, steps, entry, want string }{
		{"the tip", "p1 a1 p2 a2", "", "p1 a1 p2 a2 whole"},
		{"the last entry", "p1 a1 b1", "a1", "p1 a1 b1 whole"},
		{"a reply", "p1 a1 b1 p2 a2", "a1", "p1 a1 b1"},
		{"a prompt", "p1 a1 p2 a2", "p2", "p1 a1 p2"},
		{"a call takes its result", "p1 c1 r1 a1", "c1", "p1 c1 r1"},
		{"parallel calls take all results", "p1 c1 c2 r1 r2 a1", "c1", "p1 c1 c2 r1 r2"},
		{"a result waits for the other", "p1 c1 c2 r2 r1 a1", "r2", "p1 c1 c2 r2 r1"},
		{"a prompt typed during a call", "p1 c1 p2 r1 a1", "p2", "p1 c1 p2 r1"},
		{"a call that is running", "p1 a1 p2 c1", "", "p1 a1 p2 unfinished"},
		{"one of two is running", "p1 c1 c2 r1", "", "p1 unfinished"},
		{"a call that never got a result", "p1 c1 a1 p2 a2", "a1", "p1 c1 a1"},
		{"reasoning stays with its answer", "p1 t1 b1 a1", "t1", "p1"},
		{"reasoning stays with a running call", "p1 t1 c1", "", "p1 unfinished"},
		{"a rewind", "p1 a1 p2 a2 p3<a1 a3", "", "p1 a1 p3 a3 whole"},
		{"what was rewound", "p1 a1 p2 c1 r1 a2 p3<a1 a3", "c1", "p1 a1 p2 c1 r1"},
		{"before anything was said", "b1 p1 a1", "b1", "the model had not been prompted by that point; name a later entry"},
		{"no such entry", "p1 a1", "x", `the session has no entry "x"; skein log shows their ids`},
		{"a prefix of two", "p1 a1 p2", "p", `"p" matches 2 entries, such as p1, p2`},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := openWith(t, c.steps, "out")
			point, err := At(source, c.entry)
			if err != nil {
				if err.Error() != c.want {
					t.Errorf("got the error %q, want %q", err, c.want)
				}
				return
			}
			var got []string
			for _, node := range point.Nodes {
				got = append(got, node.ID)
			}
			if point.Whole {
				got = append(got, "whole")
			}
			if point.Unfinished {
				got = append(got, "unfinished")
			}
			if got := strings.Join(got, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if again, err := At(source, point.Entry); err != nil || again.Entry != point.Entry {
				t.Errorf("from the recorded entry %s the point is at %s (%v)", point.Entry, again.Entry, err)
			}
		})
	}
}

func TestALongBranchIsTidiedBatchByBatch(t *testing.T) {
	const count = 3000
	var steps strings.Builder
	for i := range count {
		fmt.Fprintf(&steps, "p%d c%[1]d r%[1]d ", i)
	}
	point, err := At(openWith(t, steps.String(), key+strings.Repeat(" out", 1100)), "")
	expect(t, err, nil)
	h, err := point.History(t.Context(), Reading{Mask: true, Budget: math.MaxInt64})
	expect(t, err, nil)
	expect(t, [2]any{len(h.Exchanges), h.Lost}, [2]any{count, Lost{Shortened: count, Secrets: count}})

	h, err = point.History(t.Context(), Reading{Whole: 300, Budget: math.MaxInt64})
	expect(t, err, nil)
	for i, exchange := range h.Exchanges {
		expect(t, len(exchange[1].Calls[0].Output) > LongOutput, i >= count-300)
	}
}

func TestHoldingOnlyTheBudgetGivesTheSameResultAsHoldingAll(t *testing.T) {
	repeat := func(from, to int, format string) (steps string) {
		var all []string
		for i := from; i < to; i++ {
			all = append(all, fmt.Sprintf(format, i))
		}
		return " " + strings.Join(all, " ") + " "
	}
	const turn, work = "p%d c%[1]d r%[1]d a%[1]d", "c%d r%[1]d a%[1]d"
	for name, steps := range map[string]string{
		"many turns":       repeat(0, 2200, turn),
		"one long turn":    "p0" + repeat(0, 2900, work),
		"a long turn ends": "p0" + repeat(0, 1500, work) + repeat(1500, 2600, turn),
		"its own summary":  "p0" + repeat(0, 1500, work) + "s1" + repeat(1500, 2600, turn),
	} {
		point, err := At(openWith(t, steps, strings.Repeat("out ", 250)), "")
		expect(t, err, nil)
		for _, byModel := range []bool{false, true} {
			outcome := func(hold int64) (text string, held int64) {
				h, err := point.History(t.Context(), Reading{Budget: hold})
				expect(t, err, nil)
				size, held := h.Tokens(), (&History{Exchanges: h.Exchanges}).Tokens()
				c, m := Compactor{Window: 100_000, Keep: 1, Budget: 50_000}, &model{answer: "so far"}
				if byModel {
					c.Ask = m.ask
				}
				done := compact(t, c, h)
				return strings.Join(slices.Concat([]string{fmt.Sprint(size, done, h.Lost), outline(h)}, m.prompts), "\n"), held
			}
			want, all := outcome(math.MaxInt64)
			if got, held := outcome(50_000); got != want || held > all*2/3 {
				t.Errorf("%s: held %d of %d tokens, and got\n%.400s\nwant\n%.400s", name, held, all, got, want)
			}
		}
	}
}
