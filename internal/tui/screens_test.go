package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/osenv"
	"skein/internal/store"
	"skein/internal/tmux"
)

// withAgents stands in for tmux, until the next poll.
func (d *driver) withAgents() {
	d.agents.all = nil
	for i, a := range []core.Agent{
		{State: harness.NeedsYou, Detail: "Run go test ./invoice?", Membership: store.Membership{Kind: "lead"}},
		{State: harness.Working, Under: true, Held: 2, HeldFor: "a draft is in its input box"},
		{State: harness.Finished, Detail: "編集済み 🍵 search.go"},
	} {
		s := d.sessions.families[2*i].Session
		a.Name, a.Harness, a.Session, a.CWD, a.Since = s.Label(), s.Harness, core.KeyOf(s), s.CWD, d.look.Now.Add(-3*time.Minute)
		a.Pane = tmux.Pane{ID: fmt.Sprint("%", i), Session: "work", WindowIndex: i}
		d.agents.all = append(d.agents.all, a)
	}
	d.agents.arrange("")
	d.send(nil)
	d.settle()
}

// tour visits every kind of screen.
func tour(d *driver, visit func(name string)) {
	visit("sessions")
	d.keys(right, down, right)
	visit("forks")
	d.keys("retry")
	visit("search")
	d.keys(ctrlU, "抹茶")
	visit("wide characters")
	d.keys(ctrlU, "Auckland", ctrlO)
	visit("reader")
	d.keys("f")
	visit("fork")
	d.keys(esc, esc, ctrlU, "Postgres", alt("n"))
	visit("notes")
	d.keys(esc, help)
	visit("help")
	d.keys(esc, ctrlU, ctrlT)
	d.withAgents()
	visit("agents")
}

func golden(t *testing.T, name, got string) {
	got = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d`).ReplaceAllString(got, "YYYY-MM-DD hh:mm")
	got = regexp.MustCompile(`(\b|\dm)[0-9a-f]{8}\b`).ReplaceAllString(got, "${1}xxxxxxxx")
	got = regexp.MustCompile(` +\n`).ReplaceAllString(strings.ReplaceAll(got, "\x1b", "␛"), "\n")
	path := filepath.Join("testdata", name+".txt")
	if os.Getenv("SKEIN_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(path); got != string(want) {
		t.Errorf("the screens differ from %s; SKEIN_UPDATE=1 rewrites it. Got:\n%s", path, got)
	}
}

func TestGoldenScreens(t *testing.T) {
	for _, size := range [][2]int{{60, 15}, {80, 24}, {200, 50}} {
		d, screens := newDriver(t, size[0], size[1], Options{}), ""
		tour(d, func(name string) { screens += "-- " + name + " --\n" + d.screen() + "\n" })
		golden(t, fmt.Sprintf("%dx%d", size[0], size[1]), screens)
	}
}

func TestGoldenColours(t *testing.T) {
	for name, vars := range map[string][]string{"colour": {"TERM=xterm-256color"}, "no-color": {"TERM=xterm-256color", "NO_COLOR=yes please"}} {
		d := newDriver(t, 80, 15, Options{})
		d.shade = shadeOn(true)
		d.keys("queue")
		var drawn strings.Builder
		fmt.Fprintln(&colorprofile.Writer{Forward: &drawn, Profile: profileOf(osenv.Env{Vars: vars})}, d.View().Content)
		if coloured := regexp.MustCompile(`[\[;][349]\d[;m]`).MatchString(drawn.String()); coloured != (name == "colour") {
			t.Errorf("%s: has colours: %v", name, coloured)
		}
		golden(t, name, drawn.String())
	}
}

func TestEveryScreenFitsEverySize(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	tour(d, func(name string) {
		for _, size := range [][2]int{{10, 3}, {24, 5}, {31, 9}, {45, 13}, {61, 20}, {130, 5}, {131, 21}, {300, 90}, {80, 24}} {
			d.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			d.screen() // before the new layout has come, too
			d.settle()
			lines := strings.Split(d.screen(), "\n")
			if size[0] >= 24 && len(lines) != size[1] {
				t.Errorf("%s at %v has %d lines", name, size, len(lines))
			}
			for _, line := range lines {
				if ansi.StringWidth(line) > size[0] {
					t.Errorf("%s at %v overflows: %q", name, size, line)
				}
			}
		}
	})
}
