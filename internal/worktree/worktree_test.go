package worktree

import "testing"

func TestABranchNameHoldsNoSyntaxAndNoSecret(t *testing.T) {
	for name, want := range map[string]string{
		"Flaky tests":                "flaky-tests",
		"-f #(id) $(id); ../x":       "f-id-id-x",
		"\x1b[31mred\x1b]0;title\a!": "red",
		"?!":                         "agent",
		"use ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5": "use-redacted-github-token",
	} {
		if got := slug(name); got != want {
			t.Errorf("%q became %q, not %q", name, got, want)
		}
	}
}
