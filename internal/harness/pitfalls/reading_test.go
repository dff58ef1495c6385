package pitfalls

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

func TestHugeLines(t *testing.T) {
	h := newHome(t)
	h.Write(file, reply(0, strings.Repeat("x", 20<<20))+user(1, "after the image"))
	h.wantTitles("after the image")
	h.wantFaults()
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestRecordsPastALimitCostOnlyThemselves(t *testing.T) {
	h := newHome(t)
	path := h.Write(file, user(0, "before"))
	h.Check(os.Truncate(path, decode.MaxLine+1<<20)) // a sparse line
	h.Append(file, "\n"+`{"data":[`+strings.Repeat("0,", decode.MaxValues)+"0]}\n"+
		`{"data":`+strings.Repeat("[", 400)+strings.Repeat("]", 400)+"}\n"+user(1, strings.Repeat("a,", decode.MaxValues)))
	if size := allocated(func() { h.equal("prompts", h.only().Summary().Prompts, 2) }); size > decode.MaxLine/2 {
		t.Errorf("refusing them allocated %d bytes", size)
	}
	h.wantFaults("a line is longer than the limit of 256 MB", "a record has more than the limit of 2 million values", "nested more than 300 levels deep")
}

func TestHugeFiles(t *testing.T) {
	const size = 64 << 20
	h := newHome(t)
	h.Write(rollout+".zst", codex(typed("long"))+strings.Repeat(`{"type":"world_state","payload":"`+strings.Repeat("x", 64<<10)+"\"}\n", size>>16)+codex(typed("end")))
	if used := allocated(func() { h.equal("prompts", h.only().Summary().Prompts, 2) }); used > size/2 {
		t.Errorf("reading %d bytes allocated %d", size, used)
	}
}

func TestAnArchivePastTheLimitKeepsItsStart(t *testing.T) {
	h := newHome(t)
	h.Write(rollout+".zst", codex(typed("before")))
	frame := zstd.EncodeTo(nil, []byte(strings.Repeat(`{"type":"world_state","payload":"`+strings.Repeat("x", 1<<20)+"\"}\n", 32)))
	h.Append(rollout+".zst", strings.Repeat(string(frame), 300))
	h.wantTitles("before")
	h.wantFaults("cannot be unpacked: it unpacks to more than the limit of 512 MB plus 100 times its size, or of 8 GB")
}

func TestHeadAndTailWindows(t *testing.T) {
	h := newHome(t)
	filler := strings.Repeat(`{"type":"api-request","body":"`+strings.Repeat("x", 1000)+"\"}\n", 1200)
	h.Write(file, filler+user(0, "far in")+filler+`{"type":"custom-title","customTitle":"renamed"}`+"\n"+filler)
	s := h.only()
	h.equal("title and prompt", []string{s.Title, s.FirstPrompt()}, []string{"renamed", "far in"})
}

func TestUnfinishedLastLine(t *testing.T) {
	h := newHome(t)
	// The transcript is long enough to be read on from a checkpoint.
	h.Write(file, user(0, "one")+reply(1, strings.Repeat("x", 5<<20)))
	line := user(2, "two")
	for _, step := range []struct {
		text    string
		prompts int
	}{{line[:30], 1}, {line[30 : len(line)-1], 2}, {"\n", 2}, {user(3, "three"), 3}} {
		h.Append(file, step.text)
		h.equal("prompts after "+step.text, h.only().Summary().Prompts, step.prompts)
		h.wantFaults()
	}
}

func TestBrokenMiddleLines(t *testing.T) {
	line := user(1, "middle")
	for name, test := range map[string]struct {
		middle, text string
		faults       []string
	}{
		"half a record":      {line[:40] + "\n", "", []string{"not valid JSON"}},
		"glued records":      {strings.TrimSpace(line) + user(2, "glued"), "middle\nglued\n", nil},
		"half, then a whole": {line[:40] + user(2, "whole"), "whole\n", []string{"half a record; the whole one after it was read"}},
		"spread over lines":  {line[:40] + "\n" + line[40:], "", []string{"not valid JSON", "not valid JSON"}},
		"blank lines":        {"\n \r\n", "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Write(file, user(0, "first")+test.middle+user(3, "last", `"parentUuid":"user2"`))
			s := h.only()
			h.equal("text", h.searchable(s), "first\n"+test.text+"last\n")
			h.equal("prompts", s.Summary().Prompts, 2+strings.Count(test.text, "\n"))
			h.wantFaults(test.faults...)
		})
	}
}

func TestGluedRecordsWithoutIDs(t *testing.T) {
	h := newHome(t)
	h.Write(rollout, strings.ReplaceAll(codex(typed("one"), typed("two")), "\"one\"}}\n", `"one"}}`))
	h.equal("prompts", h.only().Summary().Prompts, 2)
}

func TestNULRuns(t *testing.T) {
	h := newHome(t)
	zeros := strings.Repeat("\x00", 5000)
	h.Write(file, user(0, "one")+zeros+user(1, "two")+strings.TrimSpace(user(2, "three"))+zeros)
	h.equal("text", h.searchable(h.only()), "one\ntwo\nthree\n")
	h.wantFaults()
}

func TestOddUnicode(t *testing.T) {
	for content, want := range map[string]string{
		`"lone \ud83d half"`:             "lone \uFFFD half",
		`"pair \ud83d\ude00"`:            "pair 😀",
		`"spelled \\ud83d"`:              `spelled \ud83d`,
		"\"bad \xff byte\"":              "bad \uFFFD byte",
		"\"one\u2028record\"":            "one\u2028record",
		quote(strings.Repeat("語", 2000)): strings.Repeat("語", session.MaxKeptText/3) + "…",
	} {
		h := newHome(t)
		h.Write(file, "\uFEFF"+strings.ReplaceAll(record("user", 0, content), "\n", "\r\n"))
		h.equal("first prompt", h.only().FirstPrompt(), want)
	}
}

func TestUnknownShapes(t *testing.T) {
	h := newHome(t)
	h.Write(file, `{"type":"hologram","uuid":"h1","message":7}`+"\n[1,2]\nnull\n"+record("user", 0, `{"odd":true}`, `"timestamp":{}`, `"cwd":[]`)+
		record("user", 1, `["a bare string",{"type":"smell"}]`)+record("assistant", 2, `[7,{"type":"tool_use","input":"text"}]`))
	h.wantTitles("a bare string")
	h.wantFaults()

	h.Write(other, `{"something":"else"}`+"\n")
	h.wantFaults("a format that skein does not know: records that are not Claude Code's")
}

func TestSpellingsOfATime(t *testing.T) {
	for _, spelled := range []string{"2025-03-01T11:30:00+01:30", "2025-03-01 10:00:00.000000+00:00", "2025-03-01T05:00:00-0500", "2025-03-01T10:00:00"} {
		h := newHome(t)
		h.Write(file, `{"type":"user","timestamp":"`+spelled+`","message":{"content":"hi"}}`+"\n")
		h.equal(spelled, h.only().LastPrompt().String(), "2025-03-01 10:00:00 +0000 UTC")
	}
}

func TestEmptySessions(t *testing.T) {
	h := newHome(t)
	h.Write(file, "")
	h.Write(other, `{"type":"summary","summary":"Elsewhere","leafUuid":"u9"}`+"\n")
	h.Write(".claude/projects/-app/"+id+"/custom-title.json", "{}")
	h.Write(rollout, codex(item("user", "<environment_context></environment_context>")))
	h.wantTitles()
	h.wantFaults()
}

func TestRepeatedText(t *testing.T) {
	h := newHome(t)
	h.Write(file, record("user", 0, `[{"type":"text","text":"once"},{"type":"image","source":{"data":"AAAA"}}]`)+`{"type":"queue-operation","content":"once"}`+"\n"+
		record("assistant", 1, `[{"type":"thinking","signature":"BBBB"}]`)+
		record("user", 2, `[{"type":"tool_result","content":"output"}]`, `"toolUseResult":{"stdout":"output"}`))
	h.equal("Claude Code's text", h.searchable(h.only()), "once\noutput\n")

	h = newHome(t)
	turn := []string{item("user", "again"), typed("again"), `{"type":"agent_message","message":"ok"}`, item("assistant", "ok")}
	h.Write(rollout, codex(append(turn, turn...)...))
	var shown []string
	for _, r := range h.Records(h.only().Transcript, harness.Request{Detail: harness.Text}) {
		if text := r.Text(session.Prompt) + r.Text(session.Reply); text != "" {
			shown = append(shown, text)
		}
	}
	h.equal("Codex's text", shown, []string{"again", "ok", "again", "ok"})
}

func TestCutArchive(t *testing.T) {
	h := newHome(t)
	h.Write(rollout+".zst", codex(typed("before the cut")))
	h.Append(rollout+".zst", "not a frame")
	h.wantTitles("before the cut")
	h.equal("skips", h.list(core.Filter{})[0].Skips().Count, 1)
}

func TestOutputThatOnlyTheScreenHadIsSearched(t *testing.T) {
	for _, display := range []string{`"first middle last"`, `[[{"text":"first mid"},{"text":"dle"}],[{"text":"last"}]]`} {
		h := newHome(t)
		h.Write(geminiFile, openings[geminiFile]+`{"id":"m2","type":"gemini","toolCalls":[{"id":"c1","result":"Output too large. first last","resultDisplay":`+display+"}]}\n")
		h.equal(display, strings.Contains(h.searchable(h.only()), "first middle"), true)
	}
}
