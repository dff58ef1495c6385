package pitfalls

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/session"
	"skein/internal/transcript"
)

// eachStore runs a test on every fixture and on the recorded sample, with no CLI to be found.
func eachStore(t *testing.T, test func(h *home)) {
	t.Setenv("PATH", "")
	fixtures, _ := filepath.Glob("../*/testdata/stores/*.txtar")
	for _, fixture := range fixtures {
		t.Run(strings.Replace(filepath.ToSlash(fixture)[3:], "/testdata/stores/", "-", 1), func(t *testing.T) {
			h := newHome(t)
			h.Unpack(fixture)
			test(h)
		})
	}
	t.Run("recorded", func(t *testing.T) { test(sample(t, "recorded")) })
}

// needsCLI is true of what only a CLI's own command can add to its store. The end-to-end tests cover that.
func needsCLI(err error) bool { return err != nil && strings.Contains(err.Error(), "is not installed") }

func (h *home) deriveOptions() core.DeriveOptions {
	return core.DeriveOptions{LaunchOptions: core.LaunchOptions{Dir: h.Dir, Permissions: session.All}, Unlaunched: true, NoModel: true}
}

type step struct {
	entry string
	session.Block
}

func (s step) String() string { return fmt.Sprintf("%s %.80q", s.Kind, s.Text) }

// steps returns what was said and run in a session as it stands.
func (h *home) steps(c *core.Core, s *catalog.Session) (steps []step) {
	t, err := transcript.Open(h.Context(), c.Catalog, s.Transcript)
	h.Check(err)
	entries, err := t.Load(transcript.Nodes(t.Active), harness.Full)
	h.Check(err)
	for _, e := range entries {
		for _, b := range e.Blocks {
			if b.Kind.IsConversation() && b.Kind != session.Thinking && !b.Echo && !t.Tree.Nodes[e.Node].Aside {
				steps = append(steps, step{e.ID, b})
			}
		}
	}
	return steps
}

// readBack returns the steps of new sessions, whose parents it checks.
func (h *home) readBack(made []core.Derived) (all [][]step) {
	c := h.open()
	h.Check(c.Catalog.ReadAll(h.Context()))
	for _, d := range made {
		s := c.Catalog.Find(d.Harness, d.ID)
		if s == nil || s.Skips().Count > 0 || s.Parent == nil || core.KeyOf(s.Parent) != d.Origin.Parent || s.CWD != h.Dir {
			h.Fatalf("%+v is on record as %+v", d.Origin, s)
		}
		all = append(all, h.steps(c, s))
	}
	return all
}

func (h *home) sources() (*core.Core, []*catalog.Session) {
	c := h.open()
	h.Check(c.Catalog.ReadAll(h.Context()))
	before := h.Snapshot(".")
	h.Cleanup(func() {
		for name, stored := range before {
			data, err := os.ReadFile(h.Path(name))
			if _, want, _ := strings.Cut(stored, "\n"); !strings.Contains(name, "skein") && !strings.HasSuffix(name, "-shm") && (err != nil || string(data) != want) {
				h.Errorf("%s changed (%v)", name, err)
			}
		}
	})
	return c, c.Catalog.Sessions()
}

func TestAForkAtAnyEntryHoldsThatMuchAndNoOpenCall(t *testing.T) {
	eachStore(t, func(h *home) {
		c, sources := h.sources()
		var made []core.Derived
		var wants [][]step
		for _, s := range sources {
			steps := h.steps(c, s)
			for i, at := range steps {
				if i > 0 && steps[i-1].entry == at.entry || !slices.ContainsFunc(steps[:i+1], func(s step) bool { return s.Kind <= session.ToolCall }) {
					continue
				}
				d, err := c.Fork(h.Context(), core.Ref{Session: s, Entry: at.entry}, h.deriveOptions())
				if needsCLI(err) || d.Unwritten || d.Lost != nil { // the last was written from text, as a carry is
					continue
				} else if err != nil {
					h.Errorf("%s at %v: %v", s.Ref(), at, err)
					continue
				}
				made, wants = append(made, d), append(wants, throughResults(steps, i))
			}
		}
		for i, got := range h.readBack(made) {
			want := wants[i]
			// Gemini's own compaction replaces its history, so a copy has only what came of that.
			if at := slices.IndexFunc(want, func(s step) bool { return s.Kind == session.Compaction }); at >= 0 && made[i].Harness.Info().Name == "gemini" {
				want = want[at+1:]
				got = got[max(len(got)-len(want), 0):]
			}
			h.equal(fmt.Sprintf("the fork of %+v", made[i].Origin), fmt.Sprint(got), fmt.Sprint(want))
		}
	})
}

// throughResults returns the steps up to the end of one's entry, and on to the results of the calls among them.
func throughResults(steps []step, last int) []step {
	for i := 0; i <= last; i++ {
		for j := last + 1; j < len(steps); j++ {
			answers := steps[j].Kind == session.ToolResult && steps[j].Call == steps[i].Call &&
				(steps[i].Kind == session.ToolCall && steps[i].Call != "" || steps[i].Kind == session.Shell && j == i+1)
			if answers || steps[j].entry == steps[i].entry {
				last = j
			}
		}
	}
	open := func(s step) bool {
		return s.Kind == session.ToolCall && !slices.ContainsFunc(steps, func(r step) bool { return r.Kind == session.ToolResult && r.Call == s.Call })
	}
	if i := slices.IndexFunc(steps[:last+1], open); i >= 0 && !slices.ContainsFunc(steps[i:], func(s step) bool { return s.Kind <= session.Reply }) {
		return steps[:slices.IndexFunc(steps, func(s step) bool { return s.entry == steps[i].entry })]
	}
	return steps[:last+1]
}

func TestACarryHoldsEveryPromptReplyAndResultInOrder(t *testing.T) {
	eachStore(t, func(h *home) {
		c, sources := h.sources()
		var made []core.Derived
		var wants [][]step
		for _, s := range sources {
			for _, to := range all.Harnesses() {
				options := h.deriveOptions()
				options.To = to
				if d, err := c.Carry(h.Context(), core.Ref{Session: s}, options); err == nil {
					made, wants = append(made, d), append(wants, h.steps(c, s))
				} else if !needsCLI(err) {
					h.Errorf("%s to %s: %v", s.Ref(), to.Info().Name, err)
				}
			}
		}
		for i, got := range h.readBack(made) {
			var rest string
			for _, s := range got {
				rest += s.Text + "\n"
			}
			for _, want := range wants[i] {
				if want.Kind != session.Prompt && want.Kind != session.Reply && want.Kind != session.ToolResult {
					continue
				}
				start, _, _ := strings.Cut(strings.TrimSpace(core.View{}.Text(want.Text)), "\n")
				_, after, found := strings.Cut(rest, start[:min(len(start), 200)])
				if want.Kind != session.ToolResult { // results move up to their calls
					rest = after
				}
				if !found {
					h.Errorf("%+v in %s lacks %v in its place: %v", made[i].Origin.Parent, made[i].Harness.Info().Name, want, got)
					break
				}
			}
		}
	})
}
