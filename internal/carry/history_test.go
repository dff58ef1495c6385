package carry

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"skein/internal/redact"
	"skein/internal/safetext"
	"skein/internal/session"
)

type block = session.Block

func prompt(text string) block { return block{Kind: session.Prompt, Text: text} }
func reply(text string) block  { return block{Kind: session.Reply, Text: text} }
func call(id, input string) block {
	return block{Kind: session.ToolCall, Tool: "sh", Call: id, Text: input, Input: input}
}
func result(id, text string) block { return block{Kind: session.ToolResult, Call: id, Text: text} }

func steps(how Reading, blocks ...block) (list []step) {
	for i, b := range blocks {
		list = append(list, how.take(int32(i), &session.Entry{Blocks: []block{b}}, how.Whole > 0))
	}
	return list
}

func read(blocks ...block) *History { return readAs(Reading{Whole: 1}, blocks...) }

func readAs(how Reading, blocks ...block) *History {
	r := newReader()
	r.read(steps(how, blocks...))
	return r.History
}

func weigh(list []step, largest int) Measure {
	scale := Scale{Largest: largest}
	scale.add(list)
	return scale.Measure()
}

// outline spells the messages as "kind text input=output | ...".
func outline(h *History) string {
	var messages []string
	for _, said := range h.Messages() {
		words := strings.TrimSpace(said.Kind.String() + " " + said.Text)
		for _, call := range said.Calls {
			words += " " + call.Input + "=" + call.Output
		}
		messages = append(messages, words)
	}
	return strings.Join(messages, " | ")
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestRead(t *testing.T) {
	state := func(json string) block { return block{Kind: session.Context, Tool: "state", Input: json} }
	for want, blocks := range map[string][]block{
		"prompt go | reply first a=1 b=2 | reply c=3 | reply done": {
			prompt("go"), reply("first"), call("1", "a"), call("2", "b"), result("2", "2"), result("1", "1"), call("3", "c"), result("3", "3"), reply("done"),
		},
		"prompt go | reply a=1 | prompt hurry":         {prompt("go"), call("1", "a"), prompt("hurry"), result("1", "1")},
		"prompt go | reply a=[No result was recorded]": {prompt("go"), call("1", "a")},
		"prompt go | reply =lost":                      {prompt("go"), result("1", "lost")},
		"prompt go | reply ok": {
			{Kind: session.System, Text: "rules"}, prompt("go"), {Kind: session.Injected, Text: "date"}, {Kind: session.Diagnostic, Text: "span"}, reply("ok"),
		},
		`context {"cluster":"new"} | prompt go`:                                {state(`{"cluster":"old"}`), prompt("go"), state(`{"cluster":"new"}`)},
		"message [The start of this conversation is not on record] | reply ok": {reply("ok")},
		"prompt a long question | reply one | prompt next | reply two": {
			prompt("a long…"), prompt("next"), {Kind: session.Prompt, Text: "a long question", Echo: true}, reply("one"),
			{Kind: session.Prompt, Text: "next", Echo: true}, reply("two"),
		},
	} {
		expect(t, outline(read(blocks...)), want)
	}
}

func TestReadCountsWhatIsLost(t *testing.T) {
	h := read(prompt(strings.Repeat("x", beforeSummary*bytesPerToken)), reply("old"), prompt("recent"),
		block{Kind: session.Compaction, Text: "so far"}, prompt(""), block{Kind: session.Image}, block{Kind: session.Thinking, Text: "hmm"})
	expect(t, outline(h), "compaction so far | prompt recent | prompt [An attachment that could not be carried]")
	expect(t, h.Lost, Lost{Images: 1, Reasoning: 1, Summed: 1})
}

func TestPrintedTextIsAPromptInAnotherSession(t *testing.T) {
	pasted := prompt((&History{Summary: "findings"}).Text("pi:1234"))
	pasted.Unmark()
	expect(t, pasted.Kind, session.Prompt)
}

func TestShortenKeepsTheStartAndTheEnd(t *testing.T) {
	h := readAs(Reading{}, prompt("go"), call("1", "make"), result("1", "start"+strings.Repeat("語", 5000)+"FAIL"), call("2", "ls"), result("2", "short"))
	output := h.Exchanges[0][1].Calls[0].Output
	if len(output) > LongOutput || !utf8.ValidString(output) || !strings.HasPrefix(output, "start") || !strings.HasSuffix(output, "FAIL") ||
		!strings.Contains(output, "bytes left out") {
		t.Errorf("%d bytes: %q", len(output), output)
	}
	expect(t, h.Exchanges[0][2].Calls[0].Output, "short")
	expect(t, h.Lost.Shortened, 1)
}

const key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

func TestMaskReachesEveryText(t *testing.T) {
	edit := call("1", `{"text":"line\n`+strings.Replace(key, "_", `\u005f`, 1)+`"}`)
	edit.Files = []string{key}
	h := readAs(Reading{Mask: true}, block{Kind: session.Context, Tool: "state", Input: `{"password":"hunter2-9fQ"}`}, block{Kind: session.Compaction, Text: key},
		prompt(key), reply(key[:9]+"\x1b[1m"+key[9:]), edit, result("1", `{"out":"a\n`+strings.Replace(key, "_", `\u005f`, 1)+`"}`))
	masked := h.Exchanges[0][1].Calls[0]
	if text := h.Text("") + masked.Files[0]; strings.Contains(text, key[10:]) || strings.Contains(text, "hunter2") {
		t.Errorf("a secret is left in %s", text)
	}
	if !json.Valid([]byte(masked.Input)) || !json.Valid([]byte(h.Context)) {
		t.Errorf("masking broke %s or %s", masked.Input, h.Context)
	}
	expect(t, h.Lost.Secrets, 7)
}

func TestAPromptThatWasStoredWithHalfASecretIsReplacedByItsMaskedCopy(t *testing.T) {
	h := readAs(Reading{Mask: true}, prompt("use "+key[:12]+"…"), block{Kind: session.Prompt, Text: "use " + key, Echo: true})
	expect(t, outline(h), "prompt use [REDACTED:github-token]")
	expect(t, h.Lost.Secrets, 1)
}

func TestAHugeOutputIsMaskedAcrossBothCuts(t *testing.T) {
	padding, lines := strings.Repeat("x ", LongOutput/4-20), strings.Repeat(" y\n", 1<<18)
	for _, output := range []string{
		padding + key + lines + key + " " + padding,
		lines + "SIGNING_SECRET=" + strings.Repeat("aB3", redact.Reach),
		strings.Repeat("\x1b[0m", (LongOutput+redact.Reach)/4-3) + key + lines,
	} {
		h := readAs(Reading{Mask: true}, prompt("go"), call("1", "make"), result("1", output))
		expect(t, h.Exchanges[0][1].Calls[0].Output, Ends(redact.Mask(safetext.Block(output)), LongOutput))
	}
}

func TestCleanKeepsSecretsAndDropsEscapes(t *testing.T) {
	h := read(prompt(key), call("1", "ls"), result("1", "\x1b]52;c;eA==\a\x1b[31mred"))
	expect(t, outline(h), "prompt "+key+" | reply ls=red")
}

func TestWeigh(t *testing.T) {
	tokens := func(n int) string { return strings.Repeat("x", n*bytesPerToken) }
	system := block{Kind: session.System, Text: tokens(50)}
	list := steps(Reading{}, system, prompt(tokens(900)), block{Kind: session.Compaction, Text: tokens(20)},
		system, prompt(tokens(5)), call("1", tokens(2)), result("1", tokens(70)))
	m := weigh(list, 2)
	expect(t, m.Used, Amount{147, true})
	expect(t, len(m.Parts), 5)
	expect(t, m.Parts[0], Part{"system prompt", Amount{50, true}})
	expect(t, [3]any{len(m.Largest), m.Largest[0].Node, m.Largest[0].Tool}, [3]any{2, int32(6), "sh"})

	list[5].usage = 1000
	expect(t, weigh(list[:6], 0).Used, Amount{1000, false})
	expect(t, weigh(list, 0).Used, Amount{1070, true})
	expect(t, weigh(list, 0).Parts[5], Part{"not in transcript", Amount{1070 - 147, true}})
}
