package follow

import (
	"context"
	"os"
	"testing"
	"time"

	"skein/internal/core"
	"skein/internal/demo"
	"skein/internal/osenv"
)

func TestFollowerSeesAFirstStoreAndThenRests(t *testing.T) {
	home := t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	looks, ended := make(chan core.Look, 100), make(chan struct{})
	defer func() { stop(); <-ended }()
	go func() {
		defer close(ended)
		Follower{
			Options: core.Options{Env: osenv.Env{Vars: []string{"HOME=" + home, "USERPROFILE=" + home}, Dir: home}},
			Publish: func(look core.Look, _ error) { looks <- look },
		}.Run(ctx)
	}()
	// Well below the minute after which it looks without an event.
	await := func(query string, want int) core.SearchResult {
		t.Helper()
		for patience := time.After(30 * time.Second); ; {
			select {
			case look := <-looks:
				if found, err := look.Browse(ctx, core.SearchOptions{Query: query}); err == nil && !look.Partial && found.Total == want {
					return found
				}
			case <-patience:
				t.Fatalf("%q never had %d sessions", query, want)
			}
		}
	}
	await("", 0)
	if _, err := demo.Write(ctx, home); err != nil {
		t.Fatal(err)
	}
	found := await("harness:pi,claude,codex,gemini", 12)
	if err := os.Remove(found.Hits[0].Session.Source.Path); err != nil {
		t.Fatal(err)
	}
	await("", 11)
	for extra := 0; ; extra++ {
		select {
		case <-looks:
			if extra == 3 {
				t.Fatal("its own reading keeps it looking")
			}
		case <-time.After(2500 * time.Millisecond): // longer than any rest between looks
			return
		}
	}
}
