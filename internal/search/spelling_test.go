package search_test

import (
	"testing"

	"skein/internal/core"
)

func TestNearSpellings(t *testing.T) {
	h := newHome(t)
	h.Write(fileOf(1, "app"), lines(1, []said{
		{"prompt", "why does handleWebhookRetry miss the configuration of the подключение"},
		{"reply", "The cache is a cache, not a cachet. q7XmigrationZ9"},
	}))
	for typed, want := range map[string]string{
		"cahce":         "cache",
		"acche":         "cache",
		"cacheh":        "cache",
		"konfiguratoin": "configuration", // two edits in a long word
		"подклчение":    "подключение",
		"webhok":        "webhook",
		"wehbook":       "webhook",
		"webhoook":      "webhook",
		"retyr":         "", // too short to seek among parts
		"migartion":     "", // only inside encoded data
		"cach3":         "",
		"kaxhe":         "",
	} {
		got := ""
		for _, c := range h.search(core.Options{}, core.SearchOptions{Query: typed}).Corrections {
			got = c.To
		}
		if got != want {
			t.Errorf("%s was respelled %q, want %q", typed, got, want)
		}
	}
}
