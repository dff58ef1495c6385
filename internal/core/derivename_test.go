package core

import "testing"

func TestAShortenedNameKeepsItsSuffix(t *testing.T) {
	for name, want := range map[string]string{
		"fix it (fork)":                      "fix it (fork)",
		"fix the webhook retries (fork 2)":   "fix the we… (fork 2)",
		"fix the webhook retries":            "fix the webhook ret…",
		"fix (the webhook and its retries)":  "fix (the webhook an…",
		"fix the webhook retries (see below": "fix the webhook ret…",
	} {
		if got := fitName(name, 20); got != want {
			t.Errorf("%q became %q, not %q", name, got, want)
		}
	}
}
