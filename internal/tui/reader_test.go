package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALongConversationShowsItsEndBeforeTheRest(t *testing.T) {
	const turns = 100
	d := newDriver(t, 80, 24, Options{})
	var transcript []byte
	for i := range turns {
		transcript = fmt.Appendf(transcript, `{"type":"user","uuid":"u%d","parentUuid":"u%d","cwd":"/a","timestamp":"2099-01-01T00:00:00Z","pad":%q,"message":{"content":"step %[1]d."}}`+"\n",
			i+1, i, strings.Repeat("x", longTranscript/turns))
	}
	dir := filepath.Join(d.Core.Env.Home(), ".claude", "projects", "long")
	d.check(os.MkdirAll(dir, 0o700))
	d.check(os.WriteFile(filepath.Join(dir, "3f9a1c20-0000-4000-8000-000000000001.jsonl"), transcript, 0o600))
	d.lookAgain()
	d.keys("dir:/a")
	d.typeAhead(ctrlO)
	for len(d.reader.lines) == 0 {
		d.step()
	}
	d.shows("Reading the rest…", "step 100.")
	d.settle()
	d.shows("turn 100 · 100%", "step 100.")
	d.keys("g")
	d.shows("┃ step 1.")
}
