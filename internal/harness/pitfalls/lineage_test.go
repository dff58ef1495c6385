package pitfalls

import (
	"fmt"
	"testing"
	"time"

	"skein/internal/core"
	"skein/internal/store"
)

func TestAnIDMintedLaterBindsUnlessItIsContested(t *testing.T) {
	names := func(parent string) string { return `"forkedFrom":{"sessionId":"` + parent + `"}` }
	for name, c := range map[string]struct {
		launches int
		children []string
		bound    int
	}{
		"one match":            {1, []string{user(6, "the start")}, 1},
		"the named one of two": {1, []string{user(6, "the start", names(id)), user(7, "the start")}, 1},
		"a wrong guess":        {1, []string{user(6, "the start", names(otherID))}, 1},
		"two sessions":         {1, []string{user(6, "the start"), user(7, "the start")}, 0},
		"two launches":         {2, []string{user(6, "the start")}, 0},
		"another history":      {1, []string{user(6, "something else")}, 0},
		"another folder":       {1, []string{user(6, "the start", in("/site"))}, 0},
		"before the launch":    {1, []string{user(3, "the start")}, 0},
		"long after it":        {1, []string{user(50, "the start")}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Write(file, user(0, "the start"))
			for i, child := range c.children {
				h.Write(fmt.Sprintf(".claude/projects/-app/child%d.jsonl", i), child)
			}
			for range c.launches {
				h.Check(store.In(h.Env().DataDir()).Update(func(tx *store.Tx) error {
					return tx.AddLaunch(&store.Launch{
						Session: store.Key{Harness: "claude-code"}, Dir: "/app", Started: time.Date(2025, 3, 1, 10, 5, 0, 0, time.UTC),
						Name: store.Name{Text: "aside"}, Origin: store.Origin{Kind: store.Fork, Parent: store.Key{Harness: "claude-code", ID: id}},
					})
				}))
			}
			bound := 0
			for _, s := range h.list(core.Filter{}) {
				if s.Name == "aside" {
					bound++
					h.equal("the child and its parent", []string{s.ID, s.ParentID}, []string{"child0", id})
				}
			}
			h.equal("sessions bound", bound, c.bound)
		})
	}
}
