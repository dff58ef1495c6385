package pitfalls

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/doctor"
	"skein/internal/harness"
	"skein/internal/harness/harnesstest"
)

const (
	id      = "11111111-0000-4000-8000-000000000001"
	otherID = "22222222-0000-4000-8000-000000000002"
	file    = ".claude/projects/-app/" + id + ".jsonl"
	other   = ".claude/projects/-app/" + otherID + ".jsonl"
	rollout = ".codex/sessions/2025/03/01/rollout-2025-03-01T10-00-00-" + id + ".jsonl"
)

// home is a scratch home as skein's commands see it, cache included.
type home struct {
	harnesstest.Home
	vars []string
}

func newHome(t testing.TB) *home { return &home{Home: harnesstest.NewHome(t)} }

func (h *home) fixture(harness, name string) {
	h.Unpack("../" + harness + "/testdata/stores/" + name + ".txtar")
}

func (h *home) open() *core.Core {
	h.Helper()
	c, err := core.Open(core.Options{Env: h.Env(h.vars...)})
	h.Check(err)
	h.Cleanup(c.Close)
	return c
}

func (h *home) list(filter core.Filter) []*catalog.Session {
	h.Helper()
	c := h.open()
	listing, err := c.List(h.Context(), filter, 0)
	h.Check(err)
	h.Check(c.Catalog.Save())
	return listing.Sessions
}

func (h *home) only() *catalog.Session {
	h.Helper()
	sessions := h.list(core.Filter{})
	if len(sessions) != 1 {
		h.Fatalf("%d sessions, want 1", len(sessions))
	}
	return sessions[0]
}

func (h *home) wantTitles(want ...string) {
	h.Helper()
	var titles []string
	for _, s := range h.list(core.Filter{}) {
		titles = append(titles, core.View{}.Title(s))
	}
	h.equal("titles", titles, want)
}

func (h *home) wantFaults(want ...string) {
	h.Helper()
	h.equal("faults", h.faults(), want)
}

// faults returns the reasons of the faults that doctor reports.
func (h *home) faults() (reasons []string) {
	h.Helper()
	report, err := doctor.Examine(h.Context(), h.open())
	h.Check(err)
	for _, found := range report.Harnesses {
		for _, skipped := range found.Skipped {
			if skipped.Fault {
				reasons = append(reasons, skipped.Reason)
			}
		}
	}
	return reasons
}

// searchable returns the text of a session that a search covers, a line for each block.
func (h *home) searchable(s *catalog.Session) (text string) {
	for _, record := range h.Records(s.Transcript, harness.Request{Detail: harness.Text}) {
		for _, block := range record.Blocks {
			if block.Kind.IsConversation() && block.Text != "" {
				text += block.Text + "\n"
			}
		}
	}
	return text
}

func (h *home) plan(options core.LaunchOptions) (core.Plan, error) {
	return h.open().PlanResume(h.only(), options)
}

func (h *home) equal(what string, got, want any) {
	h.Helper()
	if !reflect.DeepEqual(got, want) {
		h.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func (h *home) refused(err error, words ...string) {
	h.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			h.Errorf("got error %v, want one with %q", err, word)
		}
	}
}

func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

// record is a line of Claude Code's, written at a minute past ten. A field in more overrides the usual one.
func record(role string, minute int, content string, more ...string) string {
	return fmt.Sprintf(`{%s"type":%q,"uuid":"%s%d","cwd":"/app","timestamp":"2025-03-01T10:%02d:00Z","message":{"content":%s}}`+"\n",
		strings.Join(append(more, ""), ","), role, role, minute, minute, content)
}

func user(minute int, text string, more ...string) string {
	return record("user", minute, quote(text), more...)
}

func reply(minute int, text string) string { return record("assistant", minute, quote(text)) }

func in(dir string) string { return `"cwd":` + quote(dir) }

// codex is a rollout with a line for each payload, after its header.
func codex(payloads ...string) string {
	lines := `{"type":"session_meta","payload":{"id":"` + id + `","timestamp":"2025-03-01T10:00:00Z","cwd":"/app"}}` + "\n"
	for _, payload := range payloads {
		kind := "response_item"
		if strings.Contains(payload, `_message"`) {
			kind = "event_msg"
		}
		lines += `{"timestamp":"2025-03-01T10:01:00Z","type":"` + kind + `","payload":` + payload + "}\n"
	}
	return lines
}

func typed(text string) string { return `{"type":"user_message","message":` + quote(text) + `}` }

func item(role, text string) string {
	return `{"type":"message","role":"` + role + `","content":[{"text":` + quote(text) + `}]}`
}
