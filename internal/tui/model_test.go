package tui

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"skein/internal/core"
	"skein/internal/proc"
	"skein/internal/store"
)

func TestEnterTypedAheadWaitsForItsResults(t *testing.T) {
	d := newDriver(t, 80, 24, Options{Print: true})
	d.typeAhead("Auckland" + enter)
	d.shows("❯ Auckland")
	d.settle()
	if d.selects("Flaky invoice"); !d.quit || !strings.Contains(d.handedBack, " pi ") || !strings.Contains(d.handedBack, "billing") {
		t.Errorf("quit: %v, with %q", d.quit, d.handedBack)
	}
}

func TestAKeyCancelsTheSearchBeforeIt(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	d.typeAhead("Postgres")
	earlier := d.pending
	d.pending = nil
	d.keys(ctrlU + "docker")
	d.pending = earlier
	d.settle()
	d.selects("Disk full")
	d.lacks("Postgres")
}

func TestQueryLanguageAndItsMistakes(t *testing.T) {
	d := newDriver(t, 80, 24, Options{Query: "harness:gemini retry -Postgres"})
	d.shows("1 session", "Rewrite the webhook guide")
	d.keys(ctrlU, "harness:gem")
	d.shows(`"gem" is not a harness`)
	d.keys(ctrlU, "Postgers")
	d.shows("showing “postgres”")
	d.keys(ctrlU, "zzzzqq", enter)
	d.shows("No session matches.", "no session is selected")
}

func TestForksOpenAndCloseAndTypingOpensThemAll(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	d.shows("▸ 2 Webhooks")
	d.lacks("Second opinion")
	d.keys("overtake")
	d.selects("Second opinion")
	d.keys(ctrlU, right, down, right, down)
	d.selects("Second opinion")
	d.keys(left, left)
	d.shows("└ ▸ 1 Retry through")
	d.keys(left, left)
	d.shows("▸ 2 Webhooks")
}

func TestScopes(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	d.keys(ctrlR)
	d.shows("this folder", "5 sessions", "VAT rounding")
	d.lacks("Postgres")
	d.keys(ctrlR, ctrlR)
	d.shows("everywhere", "12 sessions")
}

func TestSelectionStaysOnItsSessionWhenTheListChanges(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	d.keys(down, down)
	d.check(os.Remove(d.sessions.rows[1].Source.Path))
	d.lookAgain()
	d.selects("Flaky invoice")
	d.lacks("Checkout page")
}

func TestBlockedActionsSayWhyAndLeaveTheBrowserOpen(t *testing.T) {
	d := newDriver(t, 100, 30, Options{Query: "Checkout"})
	d.keys(help)
	d.shows("Fork — codex is not installed", "Go to the parent — this session is no fork")
	d.keys(esc, ctrlU, "docker")
	d.check(os.Remove(d.sessions.selected().CWD))
	d.keys(enter) // the preview's check is behind, and core's is not
	d.shows("✗ the folder of")
	d.lacks("--dir")
	if d.quit {
		t.Error("a failure closed the browser")
	}
}

func TestRenameAndNotes(t *testing.T) {
	d := newDriver(t, 100, 30, Options{Query: "VAT"})
	d.keys(alt("r"), "never", esc, help, "r", ".", enter)
	d.shows(`"." cannot be a name`)
	d.keys(backspace, "cents", enter)
	d.shows("cents · VAT rounding")
	d.keys(alt("n"), "first"+enter+"second"+enter, up, up, backspace)
	d.shows("again to delete")
	d.keys(backspace, esc)
	if notes := d.open().Notes(core.KeyOf(d.sessions.selected())); len(notes) != 1 || notes[0].Text != "second" {
		t.Errorf("notes: %+v", notes)
	}
	d.shows("✎1", "✎ second")
}

func TestForkFromATurnInTheReader(t *testing.T) {
	d := newDriver(t, 80, 24, Options{Print: true})
	d.keys(ctrlO, "/", "smallest", enter)
	d.shows("1 of 1", "fork after turn 2")
	d.keys("f", esc)
	if count := len(d.open().Catalog.Sessions()); count != 12 {
		t.Fatalf("backing out left %d sessions", count)
	}
	d.keys("f", ctrlU, "two turns", enter)
	ref, err := d.open().Resolve(t.Context(), "two turns")
	d.check(err)
	stored, err := os.ReadFile(ref.Session.Source.Path)
	d.check(err)
	if text := string(stored); !strings.Contains(text, "on conflict") || strings.Contains(text, "fires the same") || !strings.Contains(d.handedBack, ref.Session.ID) {
		t.Errorf("handed back %q, which holds:\n%s", d.handedBack, text)
	}
}

func TestCarryAsksBeforeWideningPermissions(t *testing.T) {
	d := newDriver(t, 80, 24, Options{Print: true, Query: "VAT"})
	d.keys(alt("c"))
	d.shows("Codex — codex is not installed")
	d.keys("5")
	d.shows("cannot be held to")
	if d.keys(enter); d.quit || len(d.open().Catalog.Sessions()) != 12 {
		t.Fatal("Enter alone allowed everything")
	}
	if d.keys(alt("c"), "5", "y"); !strings.Contains(d.handedBack, " pi ") {
		t.Errorf("handed back %q:\n%s", d.handedBack, d.screen())
	}
}

func TestHiddenContentNeverShows(t *testing.T) {
	secrets := []string{"Webhooks", "charged", "Backfill", "goroutines", "perf"}
	d := newDriver(t, 140, 30, Options{})
	d.shows(secrets...)
	d.typeAhead(ctrlS)
	d.lacks(secrets...) // before any new preview has come
	for _, screen := range []string{ctrlO, ctrlF, alt("r"), alt("n"), help} {
		d.keys(screen)
		d.lacks(secrets...)
		d.keys(esc)
	}
	d.keys(ctrlS, ctrlO)
	d.shows("goroutines")
	d.typeAhead(ctrlS)
	d.lacks(secrets...)
}

func TestEscapesAndSecretsStayOffTheScreen(t *testing.T) {
	const key = "ghp_0123456789abcdefghijklmnopqrstuvwxyzAB"
	d := newDriver(t, 200, 30, Options{})
	_, err := d.open().AddNote(core.KeyOf(d.sessions.selected()), "zebra \x1b]0;owned\x07"+key)
	d.check(err)
	d.lookAgain()
	d.send(tea.PasteMsg{Content: "zebra\x1b[2J\n"})
	d.keys("", alt("n"))
	d.shows("zebra [REDACTED")
	if drawn := d.View().Content; strings.Contains(drawn, "owned") || strings.Contains(drawn, "[2J") || strings.Contains(drawn, key) {
		t.Errorf("drawn: %q", drawn)
	}
}

func TestAPasteIsNeverAKey(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	d.send(tea.PasteMsg{Content: "esc"})
	d.settle()
	d.shows("❯ esc")
}

func TestMouse(t *testing.T) {
	d := newDriver(t, 80, 24, Options{Print: true})
	d.click("▸ 2")
	d.click("Retry through")
	d.selects("Retry through")
	d.send(tea.MouseWheelMsg{X: 5, Y: 5, Button: tea.MouseWheelDown})
	d.selects("Checkout")
	d.click("Agents")
	d.shows("install tmux")
	d.click("sessions")
	d.click("Flaky")
	d.mouse.clicked = d.mouse.clicked.Add(1 << 40) // however slow this machine is
	if d.click("Flaky"); !strings.Contains(d.handedBack, " pi ") {
		t.Errorf("a double click handed back %q", d.handedBack)
	}
}

func TestEditorIsAskedForOnce(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	opened := filepath.Join(t.TempDir(), "opened")
	d.check(os.WriteFile(filepath.Join(os.Getenv("PATH"), "zed"), []byte("#!/bin/sh\necho \"$1\" > '"+opened+"'\n"), 0o700))
	d.keys(alt("e"), "zed", enter)
	d.shows("Opened ~/code/billing in zed.")
	d.keys(alt("e"))
	d.lacks("Which command")
}

func TestAFormKeepsItsTextWhileAnActionRuns(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	d.keys(alt("r"), "\x15a new name")
	d.action.cancel, d.busy = func() {}, "Opening"
	d.keys(enter)
	d.shows("a new name", "Opening is not done yet")
	d.action.stop()
	d.keys(enter)
	d.lookAgain()
	d.lacks("not done yet", "esc cancel")
	d.shows("a new name")
}

func TestDemoStartsNothing(t *testing.T) {
	d := newDriver(t, 80, 24, Options{Demo: true})
	for _, key := range []string{enter, ctrlF, tab, alt("c"), alt("m"), alt("e"), alt("s"), alt("w")} {
		d.keys(key)
		d.shows("not in the demo")
	}
}

func TestAgentActionsRefuseAPaneThatChanged(t *testing.T) {
	d := newDriver(t, 100, 24, Options{Agents: true})
	d.withAgents()
	d.shows("▲ 1 needs you")
	d.keys("working")
	d.lacks("Webhooks")
	d.keys(ctrlQ, "y")
	d.shows("is no longer in pane %1; nothing was done")
}

func TestFieldEditsByCharacterAndWord(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	for input, want := range map[string]string{
		"a👩‍👩‍👧" + backspace: "a", "one two  " + ctrlW: "one ", "ac" + left + "b": "abc", "one two" + alt("b") + ctrlU: "two", "e\u0301x" + left + left + "-": "-e\u0301x",
	} {
		d.query().set("")
		if d.keys(input); d.query().String() != want {
			t.Errorf("%q gives %q, want %q", input, d.query(), want)
		}
	}
}

func TestASessionDueToBeDeletedCanBeKept(t *testing.T) {
	d := newDriver(t, 140, 30, Options{Query: "VAT"})
	d.lacks("Due to be deleted")
	path, monthAgo := d.sessions.selected().Source.Path, time.Now().AddDate(0, 0, -27)
	d.check(os.Chtimes(path, monthAgo, monthAgo))
	d.lookAgain()
	d.shows("Due to be deleted in 3 days", "alt+k keep")
	d.keys(alt("k"))
	d.lacks("Due to be deleted")
	d.check(os.Remove(path))
	d.lookAgain()
	d.shows("only skein has it")
	d.keys(down, up, help, esc, alt("k"), enter)
	if _, err := os.Stat(path); err == nil {
		t.Error("looking at it put it back in the store")
	}
	d.selects("VAT")
	d.keys(alt("k"), "y")
	d.lacks("rounding is off")
}

func TestTheSideIsRemembered(t *testing.T) {
	d := newDriver(t, 100, 24, Options{})
	d.keys(alt("o"))
	d.shows("No orchestrator has run")
	d.sessions = sessionList{}
	d.pending = append(d.pending, d.recallSide())
	d.settle()
	d.shows("No orchestrator has run")
}

func TestACacheThatIsCutShortWhileOpenStillAnswers(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	d.lookAgain() // this one is of the files that the first wrote
	d.look.LoadIndex()
	segments, err := filepath.Glob(filepath.Join(d.Core.Env.CacheDir(), "index", "*.seg"))
	d.check(err)
	for _, path := range append(segments, filepath.Join(d.Core.Env.CacheDir(), "catalog")) {
		d.check(os.Truncate(path, 0))
	}
	d.keys("Auckland")
	d.selects("Flaky invoice")
}

func TestADamagedIndexStillAnswers(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	segments, err := filepath.Glob(filepath.Join(d.Core.Env.CacheDir(), "index", "*.seg"))
	d.check(err)
	for _, path := range segments {
		data, err := os.ReadFile(path)
		d.check(err)
		for i := range data {
			data[i] ^= 0xff
		}
		d.check(errors.Join(os.Remove(path), os.WriteFile(path, data, 0o600)))
	}
	d.lookAgain()
	d.keys("Auckland")
	d.selects("Flaky invoice")
}

func TestARunningSessionOutsideTmuxSaysSo(t *testing.T) {
	d := newDriver(t, 100, 24, Options{})
	s, self := d.sessions.selected(), proc.Process{PID: os.Getpid()}
	d.check(d.look.Store.Update(func(tx *store.Tx) error {
		return tx.AddLaunch(&store.Launch{Session: core.KeyOf(s), Dir: s.CWD, Started: time.Now(), PID: self.PID, PIDStarted: self.Identity()})
	}))
	d.lookAgain()
	d.keys(enter)
	d.shows("● runs elsewhere", "is running in process")
}

func TestTheResumeCommandIsCopiedOrHandedBack(t *testing.T) {
	d := newDriver(t, 300, 24, Options{Query: "VAT"})
	d.keys("\x19")
	d.shows("Copied: cd ", "--resume "+d.sessions.selected().ID)
	if d.keys(tab); !d.quit || !strings.Contains(d.handedBack, "--resume "+d.sessions.selected().ID) {
		t.Errorf("handed back %q", d.handedBack)
	}
}

func TestAFirstRunSearchesBeforeItHasAnIndex(t *testing.T) {
	d := newDriver(t, 80, 24, Options{})
	d.check(os.RemoveAll(filepath.Join(d.Core.Env.CacheDir(), "index")))
	c, err := core.Open(d.Core)
	d.check(err)
	d.progress = progress{"Indexing sessions", 1, 4}
	d.send(update(func(m *model) tea.Cmd { return m.see(core.Look{Core: c, Partial: true}, nil) }))
	d.keys("Auckland")
	d.selects("Flaky invoice")
	d.shows("━─", "Indexing sessions 25%")
}
