package pitfalls

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skein/internal/dirscan"
)

// offered is a dirscan.Memory that recalls nothing, and notes whether it was given anything.
type offered bool

func (*offered) Recall(uint64) (string, bool) { return "", false }
func (o *offered) Keep(uint64, string)        { *o = true }

func isRemembered(h *home, folder string) bool {
	var kept offered
	_, err := dirscan.ListWith(&kept, folder, func(string) bool { return true })
	h.Check(err)
	return bool(kept)
}

func TestRememberedFoldersAreNeverStale(t *testing.T) {
	t.Parallel()
	const secret = "ghp-0123456789abcdefghijklmnopqrstuvwxyz" // as Claude Code spells a folder that is named ghp_…
	h := newHome(t)
	name := func(project, id string) string { return ".claude/projects/" + project + "/" + id + ".jsonl" }
	h.Write(name("-grows", "aaaa0001"), user(1, "before"))
	h.Write(name("-gains", "aaaa0002"), user(2, "sibling"))
	h.Write(name("-loses", "dead0003"), user(3, "deleted"))
	h.Write(name("-renames", "aaaa0004"), user(4, "renamed"))
	const key = "AKIA" + "Q3ST5VW7YZ2BC4DE"
	h.Write(".claude/projects/-litters/"+key, "")
	began := time.Now()
	last := filepath.Dir(h.Write(name("-"+secret, "aaaa0005"), user(5, "secret folder")))
	if isRemembered(h, last) && time.Since(began) < dirscan.Settling/2 {
		t.Error("a folder that has just changed was remembered")
	}
	time.Sleep(dirscan.Settling + 50*time.Millisecond) // nothing can set a folder's ctime back
	if !isRemembered(h, last) {
		t.Skip("this file system's folders are always read")
	}
	remembered := func() string { return h.Snapshot(".cache")["/.cache/skein/folders"] }
	h.wantTitles("secret folder", "renamed", "deleted", "sibling", "before")
	first := remembered()
	h.equal("a session's file, and the secrets, in the cache", []bool{strings.Contains(first, "dead0003"), strings.Contains(first, secret), strings.Contains(first, key)}, []bool{true, false, false})
	h.wantTitles("secret folder", "renamed", "deleted", "sibling", "before")
	h.equal("the file after a look that found nothing new", remembered(), first)

	h.Append(name("-grows", "aaaa0001"), `{"type":"ai-title","aiTitle":"after"}`+"\n")
	h.Write(name("-gains", "aaaa0006"), user(6, "new"))
	h.touch(".claude/projects/-gains", 0)
	h.Check(os.Remove(h.Path(name("-loses", "dead0003"))))
	h.Check(os.Rename(h.Path(name("-renames", "aaaa0004")), h.Path(name("-renames", "bbbb0004"))))
	h.wantTitles("new", "secret folder", "renamed", "sibling", "after")
	h.equal("the deleted session in the cache", strings.Contains(remembered(), "dead0003"), false)

	_, data, _ := strings.Cut(remembered(), "\n")
	h.Write(".cache/skein/folders", strings.Replace(data, "aaaa0001", "aaaa0009", 1))
	h.wantTitles("new", "secret folder", "renamed", "sibling", "after")
}
