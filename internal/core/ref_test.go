package core_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"skein/internal/core"
	"skein/internal/harness/harnesstest"
)

// FuzzResolve checks that a REF is refused with a reason, or spells part of the session that it is taken for.
func FuzzResolve(f *testing.F) {
	home := harnesstest.NewHome(f)
	for id, title := range map[string]string{"3f9a1c20": "Fix: the cart", "3f9a7e11": "café 日本", "abc": "claude:3f9a"} {
		home.Write(".claude/projects/p/"+id+".jsonl", fmt.Sprintf(`{"type":"user","uuid":"u%s","cwd":"/app","message":{"content":%q}}`+"\n", id, title))
	}
	c, err := core.Open(core.Options{Env: home.Env(), NoCache: true})
	home.Check(err)
	f.Cleanup(func() { c.Close() })
	for _, seed := range []string{"", ":", "::", ".", ".:u", "3f9a", "3F9A1C:u3", "claude:3f9a7", "codex:3f9a", "claude:", "claude::u", "fix: the", "CAFÉ:u", "abc", "\xff:\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ref, err := c.Resolve(t.Context(), text)
		if ambiguous, ok := errors.AsType[*core.AmbiguousError](err); ok && len(ambiguous.Candidates) < 2 {
			t.Fatalf("%q is ambiguous among %d sessions", text, len(ambiguous.Candidates))
		} else if err != nil {
			return
		}
		name, whole := strings.TrimSpace(text), ref.Session.Harness.Info()
		if !strings.HasSuffix(name, ref.Entry) {
			t.Fatalf("%q gives the entry %q", text, ref.Entry)
		}
		name = strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(name, ref.Entry), ":"))
		if first, rest, ok := strings.Cut(name, ":"); ok && (strings.TrimSpace(first) == whole.Name || strings.TrimSpace(first) == whole.Program) {
			name = rest
		}
		byID := strings.HasPrefix(ref.Session.ID, name) && (len(name) >= 4 || name == ref.Session.ID)
		if name == "" || !byID && !strings.Contains(strings.ToLower(ref.Session.Label()), name) {
			t.Fatalf("%q is taken for %s, %q", text, ref.Session.ID, ref.Session.Label())
		}
	})
}
