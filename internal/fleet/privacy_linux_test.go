package fleet_test

import (
	"strings"
	"testing"
)

func TestASecretInAFolderOrABranchIsMasked(t *testing.T) {
	secret, r := "ghp_"+strings.Repeat("a1B2", 9), newRig(t)
	r.Repo = r.NewRepo("work/" + secret)
	r.Git(r.Repo, "checkout", "-q", "-b", secret)
	r, _ = r.start("lead", "claude")
	for _, command := range []string{"agents", "agents --json", "group list", "group list --json", "group show"} {
		if out := r.skein(strings.Fields(command)...); strings.Contains(out, secret) || !strings.Contains(out, "work/[REDACTED") {
			t.Errorf("skein %s printed\n%s", command, out)
		}
	}
}
