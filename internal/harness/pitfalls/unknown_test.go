package pitfalls

import (
	"strings"
	"testing"

	"skein/internal/core"
)

const (
	copilotFile = ".copilot/session-state/" + id + "/events.jsonl"
	geminiFile  = ".gemini/tmp/app/chats/session-2025-03-01T10-00-11111111.jsonl"
	piFile      = ".pi/agent/sessions/--app--/2025-03-01T10-00-00-000Z_" + id + ".jsonl"
	opensreFile = ".opensre/sessions/" + id + ".jsonl"
)

// openings holds, for each harness that writes lines, the start of a session with one prompt.
var openings = map[string]string{
	file:        user(0, "hi"),
	rollout:     codex(typed("hi")),
	copilotFile: `{"type":"user.message","data":{"content":"hi"}}` + "\n",
	geminiFile:  `{"sessionId":"` + id + `"}` + "\n" + `{"id":"m1","type":"user","content":"hi"}` + "\n",
	piFile:      `{"type":"message","message":{"role":"user","content":"hi"}}` + "\n",
	opensreFile: `{"type":"session","version":2}` + "\n" + `{"type":"message","role":"user","content":"hi"}` + "\n",
}

// wantWarning checks that a listing, with the cache and without, and doctor say the same thing.
func (h *home) wantWarning(words string) {
	h.Helper()
	for range 2 {
		c := h.open()
		_, err := c.List(h.Context(), core.Filter{}, 20)
		h.Check(err)
		h.Check(c.Catalog.Save())
		if warnings := c.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], words) {
			h.Errorf("warnings: got %q, want one with %q", warnings, words)
		}
	}
	if faults := h.faults(); len(faults) == 0 || !strings.Contains(faults[0], words) {
		h.Errorf("faults: got %q, want one with %q", faults, words)
	}
}

func TestUnknownRecordsAreReported(t *testing.T) {
	for _, test := range []struct{ file, line, warning string }{
		{file, `{"type":"speech","uuid":"s1","message":{"content":"new"}}`, `record "speech"`},
		{file, `{"type":"speech","message":{"role":"user","content":"new"}}`, `record "speech"`},
		{file, `{"type":"assistant","uuid":"s1","message":{"content":[{"type":"song","text":"new"}]}}`, `block "song"`},
		{file, `{"type":"user","uuid":"s1","body":"new"}`, "prompt without content"},
		{rollout, `{"type":"speech","payload":{"role":"user","content":"new"}}`, `record "speech"`},
		{rollout, `{"type":"response_item","payload":{"type":"song","content":[{"text":"new"}]}}`, `item "song"`},
		{rollout, `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserSong","text":"new"}}}`, `event "UserSong"`},
		{copilotFile, `{"type":"session.resume","data":{"version":2}}`, "version 2"},
		{copilotFile, `{"type":"assistant.song","data":{"content":"new"}}`, `event "assistant.song"`},
		{copilotFile, `{"type":"user.message","data":{"parts":["new"]}}`, "prompt without content"},
		{geminiFile, `{"$merge":{}}`, `change "$merge"`},
		{geminiFile, `{"id":"m2","type":"song","content":"new"}`, `message "song"`},
		{geminiFile, `{"id":"m2","type":"user","parts":["new"]}`, "prompt without content"},
		{piFile, `{"type":"message","message":{"role":"user","parts":["new"]}}`, "prompt without content"},
		{piFile, `{"type":"session","version":4,"id":"x"}`, "version 4"},
		{piFile, `{"type":"speech","message":{"content":"new"}}`, `entry "speech"`},
		{piFile, `{"type":"message","message":{"role":"choir","content":"new"}}`, `role "choir"`},
		{opensreFile, `{"type":"session","version":3}`, "version 3"},
		{opensreFile, `{"type":"speech","content":"new"}`, `entry "speech"`},
	} {
		t.Run(test.warning, func(t *testing.T) {
			h := newHome(t)
			h.Write(test.file, openings[test.file]+test.line+"\n")
			h.wantTitles("hi")
			h.wantWarning(test.warning)
		})
	}
}

func TestOtherEncodingsAreReported(t *testing.T) {
	for name, opening := range openings {
		utf16 := "\xff\xfe" + strings.Join(strings.Split(opening, ""), "\x00") + "\x00"
		for _, text := range []string{utf16, "\x89 sealed, with no line end"} {
			h := newHome(t)
			h.Write(name, text)
			c := h.open()
			h.Check(c.Catalog.ReadAll(h.Context()))
			if warnings := c.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "records that are not") {
				t.Errorf("%s with %.20q: warnings %q", name, text, warnings)
			}
		}
		h := newHome(t)
		h.Write(name, opening[:9]) // only just begun
		h.wantFaults()
	}
}

func TestNewBookkeepingIsNoFault(t *testing.T) {
	h := newHome(t)
	for name, opening := range openings {
		h.Write(name, opening+`{"type":"weather","id":"w1","uuid":"w1","payload":{"wind":3},"data":{"wind":3}}`+"\n")
		h.Write(name+".bak", opening)
		h.Write(name+".lock", "")
	}
	h.Write(strings.TrimSuffix(file, ".jsonl")+"/journal.jsonl", "")
	h.Write(strings.TrimSuffix(other, ".jsonl")+"/resume-head.jsonl", user(0, "left behind"))
	h.Write(".copilot/session-state/"+id+"/session.db", "")
	h.wantTitles("hi", "hi", "hi", "hi", "hi", "hi")
	h.wantFaults()
}

func TestUnknownLayoutsAreReported(t *testing.T) {
	names := []string{strings.Replace(rollout, "rollout-", "thread-", 1)}
	for name := range openings {
		names = append(names, name+".gz")
	}
	for _, name := range []string{file, piFile, opensreFile} {
		names = append(names, strings.TrimSuffix(name, ".jsonl")+"/main.jsonl")
	}
	for _, name := range names {
		h := newHome(t)
		h.Write(name, "new")
		h.wantWarning("a layout that skein does not know")
	}
}

func TestUnknownRowsAreReported(t *testing.T) {
	for warning, change := range map[string]string{
		`part "song"`:                       `update part set data = '{"type":"song","text":"new"}' where id = 'n1'`,
		`role "choir"`:                      `update message set data = '{"role":"choir"}' where id = 'n1'`,
		"its text inside":                   `update message set data = '{"role":"user","text":"new"}' where id = 'n1'; delete from part where id = 'n1'`,
		"a layout that skein does not know": "alter table session rename to thread",
	} {
		h := newHome(t)
		h.fixture("opencode", "database")
		h.Write(dataDir+"/opencode-plugin.db", "create table a (id); create table b (id)")
		h.Write(database, addSession(1, "one")+change)
		h.wantWarning(warning)
	}
}
