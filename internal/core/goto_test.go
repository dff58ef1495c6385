package core_test

import (
	"testing"

	"skein/internal/core"
	"skein/internal/harness/harnesstest"
	"skein/internal/store"
)

func TestParentOfASessionThatWasNotReadYet(t *testing.T) {
	home := harnesstest.NewHome(t)
	const prompt = `{"type":"user","uuid":"u1","cwd":"/app","message":{"content":"one"}}` + "\n"
	home.Write(".claude/projects/p/parent.jsonl", prompt)
	home.Write(".claude/projects/p/child.jsonl", prompt+`{"type":"user","uuid":"u2","parentUuid":"u1","message":{"content":"two"}}`+"\n")
	c, err := core.Open(core.Options{Env: home.Env()})
	home.Check(err)
	defer c.Close()
	if parent, err := c.ParentOf(t.Context(), store.Key{Harness: "claude-code", ID: "child"}); err != nil || parent.ID != "parent" {
		t.Errorf("got %v, %v", parent, err)
	}
}
