//go:build unix

package tmux

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skein/internal/osenv"
)

// settings are a person's, which nothing may depend on. Whatever goes through their shell fails.
const settings = `set -g base-index 1
set -g pane-base-index 1
set -g renumber-windows on
set -g default-shell /usr/bin/false
set -g default-command false
set -g remain-on-exit on
set -g allow-rename on
set -g synchronize-panes on
`

// private returns a server of the test's own, which is not running yet.
func private(t *testing.T, more ...string) Server {
	t.Helper()
	t.Parallel()
	home, err := os.MkdirTemp("", "tmux") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	s := Server{Env: osenv.Env{Vars: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}}, Socket: filepath.Join(home, "socket")}
	if err := os.WriteFile(filepath.Join(home, ".tmux.conf"), []byte(settings+strings.Join(more, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = s.run(context.Background(), command{"kill-server"})
		_ = os.RemoveAll(home)
	})
	return s
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func open(t *testing.T, s Server, spec Spec) Pane {
	t.Helper()
	if spec.Argv == nil {
		spec.Argv = []string{"cat"}
	}
	return must(s.Open(t.Context(), spec))(t)
}

func waitForText(t *testing.T, s Server, pane Pane, text string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		screen, err := s.Capture(t.Context(), pane.ID)
		if strings.Contains(screen, text) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("no %q in %q (%v)", text, screen, err)
		}
	}
}

func TestNoServerMeansNoPanes(t *testing.T) {
	s := private(t)
	if panes := must(s.Panes(t.Context()))(t); len(panes) != 0 {
		t.Errorf("panes: %v", panes)
	}
	if _, _, err := s.Look(t.Context(), "%0"); !errors.Is(err, ErrNoPane) {
		t.Errorf("Look: %v", err)
	}
	open(t, s, Spec{})
	if _, _, err := s.Look(t.Context(), "%99"); !errors.Is(err, ErrNoPane) {
		t.Errorf("Look at a closed pane: %v", err)
	}
}

func TestTextStaysText(t *testing.T) {
	s := private(t)
	for _, text := range []string{"#{pid} #[bold] ##", "##[x] [", "#(echo ran)", "ends;", "-t %0", `it's "$HOME" \`, "日本 ✓", "a,b} %s %H", "{", "~", "=x"} {
		dir := filepath.Join(must(filepath.EvalSymlinks(t.TempDir()))(t), text)
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		pane := open(t, s, Spec{Dir: dir, Session: text, WindowName: text, Argv: []string{"sh", "-c", `printf '[%s]' "$0"; exec cat`, text}})
		waitForText(t, s, pane, "["+text+"]")
		if err := s.Adopt(t.Context(), pane, 7, text); err != nil {
			t.Fatal(err)
		}
		pane = must(s.Pane(t.Context(), pane.ID))(t)
		if pane.Label != text || pane.Session != text || pane.WindowName != text || pane.Dir != dir || pane.Launch != 7 {
			t.Errorf("%q became %+v", text, pane)
		}
		if next := open(t, s, Spec{Session: pane.Session}); next.SessionID != pane.SessionID {
			t.Errorf("the session %q was not found again", text)
		}
		if pane = must(s.Relabel(t.Context(), pane, text+"2", text+"2 ↰ x"))(t); pane.Label != text+"2 ↰ x" || pane.WindowName != text+"2" {
			t.Errorf("%q was relabelled to %+v", text, pane)
		}
	}
}

func TestOnlyItsOwnPanesAndWindowsGetOptions(t *testing.T) {
	s := private(t)
	must(s.run(t.Context(), command{"new-session", "-d", "-x", "200", "-y", "50", "-n", "mine", "cat", "-"}))(t)
	own := must(s.Panes(t.Context()))(t)[0]
	options := func() string {
		return must(s.run(t.Context(), command{"show-options", "-g"}, command{"show-options", "-gw"}, command{"show-options", "-t", own.ID},
			command{"show-options", "-w", "-t", own.ID}, command{"show-options", "-p", "-t", own.ID}))(t)
	}
	before := options()
	pane := open(t, s, Spec{Beside: &own, Squeeze: true})
	if err := s.Adopt(t.Context(), pane, 1, "agent"); err != nil {
		t.Fatal(err)
	}
	pane = must(s.Relabel(t.Context(), must(s.Pane(t.Context(), pane.ID))(t), "renamed", "renamed"))(t)
	if after := options(); after != before || pane.Window != own.Window || pane.WindowName != "mine" {
		t.Errorf("beside the person's pane, %+v changed the options to\n%s", pane, after)
	}
}

func TestAPaneTooSmallToSplitGetsAWindow(t *testing.T) {
	s := private(t)
	must(s.run(t.Context(), command{"new-session", "-d", "-x", "80", "-y", "20", "cat", "-"}))(t)
	small := must(s.Panes(t.Context()))(t)[0]
	if pane := open(t, s, Spec{Beside: &small}); pane.Window == small.Window || pane.Session != small.Session {
		t.Errorf("opened as %+v", pane)
	}
	if pane := open(t, s, Spec{Beside: &small, Squeeze: true}); pane.Window != small.Window {
		t.Errorf("squeezed in as %+v", pane)
	}
}

func TestFocusReachesAnotherWindowBehindAZoom(t *testing.T) {
	s := private(t)
	open(t, s, Spec{})
	hidden := open(t, s, Spec{})
	zoomed := open(t, s, Spec{Beside: &hidden})
	must(s.run(t.Context(), command{"resize-pane", "-Z", "-t", zoomed.ID}))(t)
	if err := s.Focus(t.Context(), hidden); err != nil {
		t.Fatal(err)
	}
	if active := must(s.run(t.Context(), command{"display-message", "-p", "-t", hidden.SessionID + ":", "#{pane_id}"}))(t); active != hidden.ID+"\n" {
		t.Errorf("%s is active, want %s", active, hidden.ID)
	}
}

func TestArrangeGivesEachPaneItsPlaceAndSharesOutTheRest(t *testing.T) {
	s := private(t)
	left := open(t, s, Spec{})
	top := open(t, s, Spec{Beside: &left})
	missing := open(t, s, Spec{Beside: &top})
	must(s.run(t.Context(), command{"resize-pane", "-t", left.ID, "-x", "70"}))(t)
	layout := must(s.Pane(t.Context(), missing.ID))(t).Layout

	first := open(t, s, Spec{})
	second := open(t, s, Spec{Beside: &first})
	if err := s.Arrange(t.Context(), first.Window, layout, map[string]string{top.ID: first.ID, left.ID: second.ID}); err != nil {
		t.Fatal(err)
	}
	got := must(s.run(t.Context(), command{"list-panes", "-t", first.Window, "-F", "#{pane_id} #{pane_width}x#{pane_height}"}))(t)
	if want := second.ID + " 70x50\n" + first.ID + " 129x50\n"; got != want {
		t.Errorf("the panes are\n%swant\n%s", got, want)
	}
}

// What a client draws is the only proof that no format or style was read into a label.
func TestAClientShowsTextAsItIs(t *testing.T) {
	s := private(t)
	outer := s
	outer.Socket += "-outer"
	t.Cleanup(func() { _, _ = outer.run(context.Background(), command{"kill-server"}) })
	pane := open(t, s, Spec{})
	terminal := open(t, outer, Spec{Argv: append([]string{"env", "-u", "TMUX"}, s.AttachArgv(pane)...)})
	for _, text := range []string{"#{pid} #(echo ran) #P;", "#[fg=red]x ##[y] ##", `-t a,b} %H $HOME \`} {
		if err := errors.Join(s.Adopt(t.Context(), pane, 1, text), s.Badge(t.Context(), pane.ID, "W", 39, false)); err != nil {
			t.Fatal(err)
		}
		waitForText(t, outer, terminal, "W "+text+" ")
		if err := s.Say(t.Context(), pane.ID, "said "+text); err != nil {
			t.Fatal(err)
		}
		waitForText(t, outer, terminal, "said "+text)
	}
}

func TestANewSessionOutlastsTheClientThatMadeItAndKeepsThePersonsBorders(t *testing.T) {
	s := private(t, "set -g destroy-unattached on", "set -g pane-border-status bottom")
	pane := open(t, s, Spec{})
	if err := s.Adopt(t.Context(), pane, 1, "agent"); err != nil {
		t.Fatal(err)
	}
	if got := must(s.run(t.Context(), command{"display-message", "-p", "-t", pane.ID, "#{pane-border-status}"}))(t); got != "bottom\n" {
		t.Errorf("its border is at %q", got)
	}
}

func TestAPasteAndItsEnterReachOnePane(t *testing.T) {
	s := private(t)
	pane := open(t, s, Spec{Argv: []string{"sh", "-c", `read -r line; printf '[%s]' "$line"; exec cat`}})
	other := open(t, s, Spec{Beside: &pane, Squeeze: true})
	const text = `-x #{pid} $HOME C-c;`
	if err := errors.Join(s.Paste(t.Context(), pane.ID, text, "mark"), s.Enter(t.Context(), pane.ID)); err != nil {
		t.Fatal(err)
	}
	waitForText(t, s, pane, "["+text+"]")
	if other = must(s.Pane(t.Context(), other.ID))(t); other.CursorX+other.CursorY != 0 {
		t.Errorf("the pane beside it got keys: %+v", other)
	}
}
