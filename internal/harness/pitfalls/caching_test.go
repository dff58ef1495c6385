package pitfalls

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"skein/internal/core"
	"skein/internal/safefile"
)

func (h *home) touch(name string, minute int) {
	at := time.Date(2025, 3, 1, 10, minute, 0, 0, time.UTC)
	h.Check(os.Chtimes(h.Path(name), at, at))
}

func TestMtimeIsNotActivity(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(20, "newer")+reply(5, "its clock went back"))
	h.Write(other, user(10, "older")+record("system", 50, `""`))
	h.touch(file, 20)
	h.wantTitles("newer", "older")
}

func TestMtimeIsNotChange(t *testing.T) {
	for _, size := range []int{10, 3 << 20} { // the long one has a checkpoint
		h := newHome(t)
		long := reply(1, strings.Repeat("x", size))
		for _, step := range []struct {
			text, title string
			prompts     int
		}{
			{user(0, "aaa") + long, "aaa", 1},
			{user(0, "aaa") + long + user(2, "grown"), "aaa", 2},
			{user(0, "bbb") + long + user(2, "grown"), "bbb", 2},
			{user(0, "ccc") + long + user(2, "grown") + user(3, "longer"), "ccc", 3},
			{user(0, "ccc") + long + reply(2, "other") + reply(3, "ending") + user(4, "longer still"), "ccc", 2},
			{user(0, "ccc") + long, "ccc", 1},
		} {
			h.Write(file, step.text)
			h.touch(file, 30)
			s := h.only()
			h.equal("title and prompts", []any{s.Label(), s.Summary().Prompts}, []any{step.title, step.prompts})
		}
	}
}

func TestAnAppendIsReadFromTheCheckpoint(t *testing.T) {
	h := newHome(t)
	long := strings.Repeat("x", 2<<20)
	text := func(name string) string {
		return user(0, "one") + reply(1, long) + `{"type":"custom-title","customTitle":"` + name + "\"}\n" + reply(2, long)
	}
	h.Write(file, text("seen"))
	h.wantTitles("seen")
	// No CLI changes only the middle of a file, but doing so shows that the middle is not read again.
	h.Write(file, text("anew")+user(3, "two"))
	s := h.only()
	h.equal("title and prompts", []any{s.Title, s.Summary().Prompts}, []any{"seen", 2})
}

func TestAShorterTranscriptHasACheckpointWhileItGrows(t *testing.T) {
	h := newHome(t)
	long := strings.Repeat("x", 200<<10)
	text := user(0, "one") + reply(1, long) + `{"type":"custom-title","customTitle":"seen"}` + "\n" + reply(2, long)
	look := func(title string, checkpoints int) {
		t.Helper()
		h.Write(file, text)
		h.wantTitles(title)
		folds, _ := os.ReadDir(h.Path(".cache/skein/folds"))
		h.equal("checkpoints", len(folds), checkpoints)
	}
	look("seen", 0)
	text += user(3, "two")
	look("seen", 1)
	text = strings.Replace(text, "seen", "anew", 1)
	look("anew", 0)
	text += user(4, "three")
	look("anew", 1)

	h.Append(file, user(5, "long ago"))
	h.touch(file, 5)
	h.wantTitles("anew")
	h.equal("the files of the cache", len(h.Snapshot(".cache")), 1)
}

func TestDeletedTranscripts(t *testing.T) {
	h := newHome(t)
	path := h.Write(file, user(0, "a private word", in(h.Dir))+reply(1, strings.Repeat("x", 5<<20)))
	s := h.only()
	h.Write(other, user(0, "deleted during the scan"))
	scanning := h.open()
	h.Check(os.Remove(h.Path(other)))
	listing, err := scanning.List(t.Context(), core.Filter{}, 0)
	h.equal("total, warnings and error", []any{listing.Total, len(scanning.Warnings()), err}, []any{1, 0, nil})

	h.Check(os.Remove(path))
	_, err = scanning.PlanResume(s, core.LaunchOptions{})
	h.refused(err, "is gone")
	h.wantTitles()
	for name, text := range h.Snapshot(".cache") {
		if strings.Contains(text, "private word") {
			t.Errorf("%s still holds the deleted text", name)
		}
	}
}

func TestTheCLIsOwnIndexDrifts(t *testing.T) {
	h := newHome(t)
	h.Write(rollout, codex(typed("not in the index")))
	h.Write(".codex/session_index.jsonl", `{"id":"`+otherID+`","thread_name":"no transcript"}`+"\n{broken\n")
	h.wantTitles("not in the index")
	h.Append(".codex/session_index.jsonl", `{"id":"`+id+`","thread_name":"named later"}`+"\n")
	h.wantTitles("named later")
}

func TestFirstListingEqualsTheFullOne(t *testing.T) {
	h := newHome(t)
	for _, fixture := range []string{"claude/current", "codex/paginated", "copilot/folders", "gemini/documents", "opencode/database", "opensre/sessions", "pi/tree"} {
		harness, name, _ := strings.Cut(fixture, "/")
		h.fixture(harness, name)
	}
	for i := range 50 {
		name := fmt.Sprintf(".claude/projects/-many/%08d.jsonl", i)
		h.Write(name, user(0, "early", fmt.Sprintf(`"uuid":"u%d"`, i%40))+reply(i, "late")+fmt.Sprintf(`{"type":"ai-title","aiTitle":"title %d"}`+"\n", i))
		h.touch(name, i+i%3*25) // some were touched long after their last turn
	}
	listed := func(limit int) (rows []core.SessionJSON, total int) {
		c := h.open()
		listing, err := c.List(t.Context(), core.Filter{}, limit)
		h.Check(err)
		for _, s := range listing.Sessions {
			rows = append(rows, c.View.JSON(s))
		}
		h.Check(c.Catalog.Save())
		return rows, listing.Total
	}
	all, total := listed(0)
	for _, limit := range []int{1, 5, 20, 45, total} {
		h.Check(os.RemoveAll(h.Path(".cache")))
		rows, count := listed(limit)
		h.equal(fmt.Sprint("the first ", limit), []any{rows, count}, []any{all[:limit], total})
		rows, _ = listed(0)
		h.equal("all, after a partial read", rows, all)
	}
}

func TestDamagedCache(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "intact")+reply(1, strings.Repeat("x", 5<<20)))
	for minute, damage := range []func(string) string{
		func(string) string { return "" },
		func(data string) string { return data[:len(data)/2] },
		func(data string) string { return strings.ReplaceAll(data, "intact", "broken") },
	} {
		h.wantTitles("intact")
		files := h.Snapshot(".cache")
		h.equal("the catalogue and a checkpoint", len(files), 2)
		for name, text := range files {
			_, data, _ := strings.Cut(text, "\n")
			h.Check(os.Remove(h.Path(name)))
			h.Write(name, damage(data))
		}
		h.wantTitles("intact")
		h.Append(file, reply(2+minute, "more"))
	}
}

func TestAnyDamagedByteOfTheCatalogueIsMended(t *testing.T) {
	const name = ".cache/skein/catalog"
	h := newHome(t)
	h.Write(file, user(0, "intact", `"gitBranch":"trunk"`)+"{broken\n"+
		record("assistant", 1, `[{"type":"tool_use","id":"t","name":"Write","input":{"file_path":"/app/tax.py"}}]`))
	look := func() []any {
		c := h.open()
		listing, err := c.List(t.Context(), core.Filter{}, 0)
		h.Check(err)
		s := listing.Sessions[0]
		defer func() { h.Check(c.Catalog.Save()) }()
		return []any{c.View.JSON(s), s.Files(), s.Skips().Count}
	}
	want := look()
	h.equal("files and skips", want[1:], []any{[]string{"/app/tax.py"}, 1})
	intact, err := os.ReadFile(h.Path(name))
	h.Check(err)
	for at := range intact {
		damaged := slices.Clone(intact)
		damaged[at] ^= 0x10
		h.Check(safefile.Replace(h.Path(name), damaged))
		h.equal(fmt.Sprint("the session, with damage at ", at), look(), want)
		look()
		mended, err := os.ReadFile(h.Path(name))
		h.Check(err)
		h.equal(fmt.Sprint("the file, two looks after damage at ", at), mended, intact)
	}
}

func TestAFewChangesLeaveTheLargeCatalogueAlone(t *testing.T) {
	h := newHome(t)
	for i := range 300 {
		h.Write(fmt.Sprintf(".claude/projects/-app/%08d-0000-4000-8000-000000000000.jsonl", i), user(0, "old"))
	}
	h.list(core.Filter{})
	before := h.Snapshot(".cache/skein/catalog")
	h.Write(file, user(5, "quokka"))
	h.equal("sessions", len(h.list(core.Filter{})), 301)
	h.equal("the large file", h.Snapshot(".cache/skein/catalog"), before)
	for _, transcript := range h.open().Catalog.Transcripts {
		h.equal("known without reading", transcript.IsRead(), true)
	}
	h.Check(os.Remove(h.Path(file)))
	h.equal("sessions", len(h.list(core.Filter{})), 300)
	for name, data := range h.Snapshot(".cache") {
		h.equal("the deleted session in "+name, strings.Contains(data, "quokka"), false)
	}
}
