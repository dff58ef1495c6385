package observe

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/rogpeppe/go-internal/txtar"

	"skein/internal/harness"
	"skein/internal/harness/all"
)

func drawn(text string) harness.Screen {
	var title string
	if rest, ok := strings.CutPrefix(text, "title: "); ok {
		title, text, _ = strings.Cut(rest, "\n")
	}
	text = strings.NewReplacer("«", "\x1b[2m", "»", "\x1b[0m").Replace(text)
	before, after, _ := strings.Cut(text, "‸")
	return harness.NewScreen(title, before+after, ansi.StringWidth(before[strings.LastIndex(before, "\n")+1:]), strings.Count(before, "\n"))
}

func spell(sight harness.Sight) string {
	state, box := string(sight.State), "draft"
	if sight.Early {
		state = "early"
	} else if sight.Sessionless {
		state = "sessionless"
	}
	if sight.InputEmpty {
		box = "empty"
	}
	return strings.TrimSuffix(state+", "+box+", "+sight.Detail, ", ")
}

func TestScreens(t *testing.T) {
	for _, h := range all.Harnesses() {
		reader, ok := h.(harness.ScreenReader)
		if !ok {
			continue
		}
		screens, err := txtar.ParseFile(filepath.Join("testdata", h.Info().Program+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range screens.Files {
			name, want, _ := strings.Cut(file.Name, ": ")
			screen := drawn(string(file.Data))
			if got := spell(reader.ReadScreen(screen)); got != want {
				t.Errorf("%s, %s: got %q, want %q", h.Info().Program, name, got, want)
			}
			for rows := range len(screen.Styled) { // as in the middle of a redraw
				for _, part := range [][]string{screen.Styled[:rows], screen.Styled[rows:]} {
					cut := harness.NewScreen(screen.Title, strings.Join(part, "\n"), screen.CursorX, screen.CursorY)
					if strings.HasPrefix(want, "needs_you") && reader.ReadScreen(cut).InputEmpty {
						t.Errorf("%s, %s: part of a dialog passes for an empty input box:\n%s", h.Info().Program, name, cut.Text())
					}
				}
			}
		}
	}
}

func TestADrawnCursorIsPartOfTheHintItCovers(t *testing.T) {
	for styled, want := range map[string]string{
		"❯ \x1b[7mT\x1b[0m\x1b[2mry this":   "❯",
		"❯ \x1b[7mx\x1b[0m":                 "❯ x",
		"❯ \x1b[7mh\x1b[27malf":             "❯ half",
		"❯ \x1b[38;2;2;2;2mdark, not faint": "❯ dark, not faint",
	} {
		if got := harness.NewScreen("", styled, 2, 0).Solid(0); got != want {
			t.Errorf("%q holds %q, want %q", styled, got, want)
		}
	}
}
