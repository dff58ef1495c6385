package pitfalls

import (
	"fmt"
	"strings"
	"testing"

	"skein/internal/core"
)

func TestOneIDInTwoFolders(t *testing.T) {
	h := newHome(t)
	whole := h.Write(".claude/projects/-app-tree/"+id+".jsonl", user(0, "one")+user(1, "two"))
	for _, stub := range []string{`{"type":"custom-title","customTitle":"stub"}` + "\n", user(0, "one")} {
		h.Write(file, stub)
		h.equal("transcript", h.only().Source.Path, whole)
	}
}

func TestATranscriptThatWasSetAsideIsACopy(t *testing.T) {
	h := newHome(t)
	h.Write(strings.Replace(file, ".jsonl", ".orphaned-1740823200000-ab12.jsonl", 1), user(0, "one", in(h.Dir)))
	h.equal("id", h.only().ID, id)
	_, err := h.plan(core.LaunchOptions{})
	h.refused(err, "aside", "fork")
	current := h.Write(file, user(0, "one")+user(1, "two"))
	h.equal("transcript", h.only().Source.Path, current)
}

func TestARewindInAnEarlierTimeZone(t *testing.T) {
	h := newHome(t)
	kept := codex(typed("kept"))
	h.Write(rollout, codex(typed("kept"), typed("undone")))
	base := fmt.Sprintf(`"history_base":{"thread_id":%q,"end_byte_offset":%d},"cwd"`, id, len(kept))
	rewound := strings.NewReplacer("T10-", "T09-", id, id+"_"+otherID).Replace(rollout)
	h.Write(rewound, strings.Replace(codex(typed("again")), `"cwd"`, base, 1))
	s := h.only()
	h.equal("first prompt, prompts and file", []any{s.FirstPrompt(), s.Summary().Prompts, s.Source.Path}, []any{"kept", 2, h.Path(rewound)})
}

func TestARejectedPatchEditsNothingThoughARemarkCameBetween(t *testing.T) {
	h := newHome(t)
	h.Write(rollout, codex(typed("add it"),
		`{"type":"custom_tool_call","name":"apply_patch","call_id":"c1","input":"*** Begin Patch\n*** Add File: tax\n*** End Patch"}`,
		item("assistant", "Patching."), `{"type":"custom_tool_call_output","call_id":"c1","output":"patch rejected by user"}`))
	h.equal("files", len(h.only().Files()), 0)
}

func TestSeveralIDsInOneFile(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "copied", `"sessionId":"`+otherID+`"`))
	h.equal("Claude Code's id", h.only().ID, id)

	h = newHome(t)
	h.Write(rollout, codex()+strings.ReplaceAll(codex(typed("copied")), id, otherID))
	h.equal("Codex's id", h.only().ID, id)
}

func TestCopiedHistory(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "shared"))
	h.Write(other, user(0, "shared")+user(1, "the copy went on"))
	sessions := h.list(core.Filter{})
	h.equal("parents", []string{sessions[0].ParentID, sessions[1].ParentID}, []string{id, ""})

	h.Append(file, user(2, "so did the first"))
	sessions = h.list(core.Filter{})
	h.equal("parents that nothing proves", []string{sessions[0].ParentID, sessions[1].ParentID}, []string{"", ""})
}

func TestHelperSessions(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "delegate")+user(5, "a brief", `"isSidechain":true`))
	h.Write(".claude/projects/-app/"+id+"/subagents/agent-1.jsonl", user(9, "another brief"))
	h.Write(other, user(1, "Warmup", `"isSidechain":true`))
	h.Write(rollout, strings.Replace(codex(typed("review this")), `"cwd"`, `"source":{"subagent":"review"},"cwd"`, 1))
	s := h.only()
	h.equal("prompts, last human, last active", []int{s.Summary().Prompts, s.LastPrompt().Minute(), s.LastActive.Minute()}, []int{1, 0, 9})
}

func TestInjectedUserText(t *testing.T) {
	for _, injected := range []string{
		user(9, "flagged boilerplate", `"isMeta":true`), user(9, "a flagged summary", `"isCompactSummary":true`),
		user(9, "a notice", `"origin":{"kind":"task-notification"}`), user(9, "<system-reminder>rules</system-reminder>"),
		user(9, "<command-name>/clear</command-name>"), user(9, "<local-command-stdout>ok</local-command-stdout>"),
		user(9, "<ide_selection>code</ide_selection>"), user(9, "Base directory for this skill: /x"),
		user(9, "<task-notification>done</task-notification>"), user(9, "[Request interrupted by user]"),
		user(9, "This session is being continued from a previous conversation."),
	} {
		h := newHome(t)
		h.Write(file, injected+user(1, "typed"))
		s := h.only()
		h.equal(injected, []any{s.Label(), s.Summary().Prompts, s.LastPrompt().Minute()}, []any{"typed", 1, 1})
	}
	h := newHome(t)
	h.Write(rollout, codex(item("user", "<a_new_kind_of_context/>"), item("user", "typed"), typed("typed"), item("assistant", "ok")))
	s := h.only()
	h.equal("Codex", []any{s.Label(), s.Summary().Prompts}, []any{"typed", 1})
}

func TestWrappedPrompts(t *testing.T) {
	for text, want := range map[string]string{
		"# Context from my IDE setup:\na.go\n## My request for Codex:\nrename it": "rename it",
		"<browser>a page</browser>\n\n## My request:\nfix the link":               "fix the link",
		"# Plan\nfirst this":   "# Plan first this",
		"<div> is not centred": "<div> is not centred",
	} {
		h := newHome(t)
		h.Write(rollout, codex(typed(text)))
		h.wantTitles(want)
	}
	h := newHome(t)
	h.Write(file, user(0, "<ide_opened_file>a.go</ide_opened_file>\n<b> is not bold"))
	h.wantTitles("<b> is not bold")
}

func TestPromptsWithoutEvents(t *testing.T) {
	h := newHome(t)
	h.Write(rollout, codex(item("user", "# AGENTS.md instructions"), item("user", "one"), item("assistant", "1"), item("user", "two"), item("assistant", "2"),
		item("user", "three"), typed("three"), item("assistant", "3")))
	s := h.only()
	h.equal("first prompt and count", []any{s.FirstPrompt(), s.Summary().Prompts}, []any{"one", 3})
}

func TestNoTypedPrompt(t *testing.T) {
	for opening, want := range map[string]string{
		"Implement the following plan:\n\n# Split the parser\nsteps":                "Split the parser",
		"<command-message>init</command-message><command-name>/init</command-name>": "/init",
		"<command-name>/review</command-name><command-args>12</command-args>":       "/review 12",
	} {
		h := newHome(t)
		h.Write(file, user(0, opening)+reply(1, "done")+user(2, "commit"))
		h.wantTitles(want)
	}
	h := newHome(t)
	h.Write(file, reply(0, "the start of this transcript is lost"))
	h.wantTitles("app")
}

func TestSomeoneElsesSummary(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "typed"))
	for _, step := range [][2]string{
		{`{"type":"summary","summary":"theirs","leafUuid":"elsewhere"}`, "typed"},
		{`{"type":"summary","summary":"ours","leafUuid":"user0"}`, "ours"},
		{`{"type":"custom-title","customTitle":"first name"}`, "first name"},
		{`{"type":"custom-title","customTitle":"last name"}`, "last name"},
		{`{"type":"ai-title","aiTitle":"generated"}`, "last name"},
	} {
		h.Append(file, step[0]+"\n")
		h.wantTitles(step[1])
	}
}

func TestFormatGenerationsCoexist(t *testing.T) {
	h := newHome(t)
	h.Write(rollout+".zst", codex(typed("stale archive")))
	h.Write(rollout, codex(typed("unpacked on resume")))
	h.wantTitles("unpacked on resume")

	h = newHome(t)
	h.fixture("copilot", "older")
	h.fixture("copilot", "folders")
	h.wantTitles("name the hosts", "name the ports", "health: checks")
}

func TestTerminalEscapes(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "\x1b]0;title\a\x1b[31mred\x1b[0m \x1b]8;;http://x\x1b\\link\u009b\b\u202e\rnext"))
	h.wantTitles("red link next")
}

func TestEnvelopeMatches(t *testing.T) {
	h := newHome(t)
	h.Write(file, record("user", 0, `"caf\u00e9 \"quoted\" a\/b"`)+record("assistant", 1, `[{"type":"tool_use","name":"Bash","input":{"command":"ls"}}]`))
	h.equal("text", h.searchable(h.only()), "café \"quoted\" a/b\nls\n")
}

func TestSecrets(t *testing.T) {
	const tail = "Zq8Lw2Rt6Yp0Xc4Vb7Nm1Kj5Hg9Fd3Sa8Qe"
	for name, prompt := range map[string]string{
		"plain":                "use ghp_A" + tail,
		"split by an escape":   "use ghp\x1b[0m_A" + tail,
		"across a title's end": strings.Repeat("x ", 2036) + "ghp_A" + tail,
	} {
		h := newHome(t)
		h.Write(file, user(0, prompt)+"{broken ghp_A"+tail+"\n")
		shown := core.View{}.JSON(h.only())
		texts := h.Snapshot(".cache")
		texts["title"], texts["first prompt"] = shown.Title, *shown.FirstPrompt
		for where, text := range texts {
			if strings.Contains(text, tail[:12]) {
				t.Errorf("%s: the key is readable in %s", name, where)
			}
		}
		h.wantFaults("not valid JSON")
	}
}
