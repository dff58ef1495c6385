package fleet_test

import (
	"path/filepath"
	"strings"
	"testing"

	"skein/internal/fleet"
)

func TestDiffAndLand(t *testing.T) {
	r, lead := startLead(t)
	one, two := lead.spawn("one"), lead.spawn("two")
	one.commit("README.md", "one's\n")
	r.Write(filepath.Join(one.Worktree, "draft.txt"), "not yet added\n")
	two.commit("README.md", "two's\n")
	r.want(r.skein("group", "diff", "one"), "+one's", "+not yet added")
	lead.spawn("The Docs").commit("docs.md", "how to\n")
	r.want(r.skein("group", "diff", "the-docs"), "+how to")
	r.refuses(`is called "three"`, "group", "diff", "three")
	r.refuses("a diff is content", "--no-content", "group", "diff", "one")
	r.want(r.skein("--no-content", "group", "diff", "one", "--stat"), "README.md")

	r.Write(filepath.Join(r.Repo, "README.md"), "the person's edit\n")
	r.refuses("was not landed", "group", "land", "one")
	r.want(r.Read(filepath.Join(r.Repo, "README.md")), "the person's edit")
	r.Git(r.Repo, "checkout", "README.md")
	r.want(r.try("group", "land", "one").Stderr, "Merged skein/one into main", "uncommitted changes")

	r.Write(filepath.Join(r.Repo, "notes.txt"), "mine\n")
	before := r.Git(r.Repo, "rev-parse", "HEAD")
	r.refuses("conflicts in README.md", "group", "land", "two")
	if status := r.Git(r.Repo, "status", "--porcelain"); status != "?? notes.txt" || r.Git(r.Repo, "rev-parse", "HEAD") != before || r.Exists(filepath.Join(r.Repo, ".git/MERGE_HEAD")) {
		t.Errorf("a conflict left %q", status)
	}

	r.Run(r.Repo, "git", "merge", "skein/two")
	r.Write(filepath.Join(r.Repo, "README.md"), "half resolved\n")
	r.refuses("already under way", "group", "land", "two")
	r.want(r.Read(filepath.Join(r.Repo, "README.md")), "half resolved")
}

func TestCleanRemovesOnlyWhatHoldsNoWork(t *testing.T) {
	r, lead := startLead(t, "--max-agents", "9")
	want := map[string]string{
		"empty": "", "landed": "", "running": "its agent is running",
		"dirty": "uncommitted changes", "unmerged": "unmerged commits", "detached": "unmerged commits",
	}
	helpers := map[string]*agent{}
	for name := range want {
		helpers[name] = lead.spawn(name)
	}
	r.Git(r.Repo, "config", "status.showUntrackedFiles", "no")
	r.Write(filepath.Join(helpers["dirty"].Worktree, "new.txt"), "x")
	r.Git(helpers["detached"].Worktree, "checkout", "-q", "--detach")
	for _, name := range []string{"landed", "unmerged", "detached"} {
		helpers[name].commit(name, "x")
	}
	r.Git(r.Repo, "branch", "skein/copy", "skein/unmerged") // another agent's branch is no safe place
	r.skein("group", "land", "landed")
	for name, helper := range helpers {
		if name != "running" {
			helper.enter("/exit", "")
			helper.WaitExit()
		}
	}
	if r.skein("group", "clean", "--dry-run"); !r.Exists(helpers["empty"].Worktree) {
		t.Fatal("a dry run removed a worktree")
	}
	var cleaned []fleet.Cleaned
	r.SkeinJSON(&cleaned, "group", "clean")
	branches := r.Git(r.Repo, "branch")
	for _, c := range cleaned {
		reason, kept := want[*c.Agent], want[*c.Agent] != ""
		if c.Removed == kept || kept && *c.KeptFor != reason || r.Exists(*c.Worktree) != kept || strings.Contains(branches, *c.Branch) != kept {
			t.Errorf("%s: want it kept for %q, got %+v among\n%s", *c.Agent, reason, c, branches)
		}
	}
	if len(cleaned) != len(want) {
		t.Errorf("%d are listed", len(cleaned))
	}
	lead.isRefused("was removed", "send_prompt", args{"agent": "empty", "text": "x"})
}
