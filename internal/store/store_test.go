package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"skein/internal/session"
)

var key = Key{"codex", "s1"}

const writerVariable = "SKEIN_TEST_WRITER"

// As a writer, the test binary adds pairs of notes until it is killed, and prints each pair once it is committed.
func TestMain(m *testing.M) {
	dir := os.Getenv(writerVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	for i := 0; ; i++ {
		label := fmt.Sprint(os.Getpid(), "-", i)
		err := In(dir).Update(func(tx *Tx) error {
			_, first := tx.AddNote(key, label, time.Now())
			_, second := tx.AddNote(key, label+" "+strings.Repeat("x", 20_000), time.Now())
			return errors.Join(first, second)
		})
		if err != nil {
			fmt.Println("error:", err)
			os.Exit(1)
		}
		fmt.Println(label)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, s Store) *Snapshot {
	t.Helper()
	snapshot, err := s.Read()
	must(t, err)
	return snapshot
}

func addNote(tx *Tx) error {
	_, err := tx.AddNote(key, strings.Repeat("note ", 2000), time.Now())
	return err
}

func TestKilledConcurrentWritersLoseNothing(t *testing.T) {
	dir := t.TempDir() + "/new"
	var mu sync.Mutex
	var confirmed []string
	var writers sync.WaitGroup
	for n := range 12 {
		writer := exec.Command(os.Args[0])
		writer.Env = []string{writerVariable + "=" + dir}
		out, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		writers.Go(func() {
			for lines, count := bufio.NewScanner(out), 0; lines.Scan(); count++ {
				mu.Lock()
				confirmed = append(confirmed, lines.Text())
				mu.Unlock()
				if count == 2 { // each dies at another point of its next write
					time.AfterFunc(time.Duration(n)*300*time.Microsecond, func() { _ = writer.Process.Kill() })
				}
			}
			_ = writer.Wait()
		})
	}
	writers.Wait()

	halves := map[string]int{}
	for _, note := range read(t, In(dir)).Session(key).Notes {
		halves[strings.Fields(note.Text)[0]]++
	}
	for _, label := range confirmed {
		if halves[label] == 0 {
			t.Errorf("confirmed, and not stored: %s", label)
		}
	}
	for label, count := range halves {
		if count != 2 {
			t.Errorf("transaction %s left %d of its 2 notes", label, count)
		}
	}
	must(t, In(dir).Update(addNote))
}

func TestUnusableFileIsLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*testing.T, Store)
		want  error
	}{
		"newer":   {pragma("user_version = 999"), ErrNewer},
		"foreign": {pragma("user_version = 0"), ErrDamaged},
		"cut":     {func(t *testing.T, s Store) { must(t, os.Truncate(s.Path, 9000)) }, ErrDamaged},
		"overwritten": {func(t *testing.T, s Store) {
			data, err := os.ReadFile(s.Path)
			must(t, err)
			copy(data[4096:], bytes.Repeat([]byte{0xff}, 4096))
			must(t, os.WriteFile(s.Path, data, 0o600))
		}, ErrDamaged},
	} {
		t.Run(name, func(t *testing.T) {
			s := In(t.TempDir())
			must(t, s.Update(addNote))
			c.spoil(t, s)
			before, _ := os.ReadFile(s.Path)
			if _, err := s.Read(); !errors.Is(err, c.want) {
				t.Errorf("Read: %v, want %v", err, c.want)
			}
			if err := s.Update(addNote); !errors.Is(err, c.want) {
				t.Errorf("Update: %v, want %v", err, c.want)
			}
			if after, _ := os.ReadFile(s.Path); !bytes.Equal(before, after) {
				t.Error("the file changed")
			}
		})
	}
}

func pragma(setting string) func(*testing.T, Store) {
	return func(t *testing.T, s Store) {
		must(t, s.Update(func(tx *Tx) error { return tx.exec("pragma " + setting) }))
	}
}

func TestOlderFileIsMigrated(t *testing.T) {
	s := In(t.TempDir())
	must(t, s.Update(addNote))
	released := migrations
	t.Cleanup(func() { migrations = released })
	migrations = append(migrations, "update notes set text = text || '!'")
	for range 2 {
		if text := read(t, s).Session(key).Notes[0].Text; !strings.HasSuffix(text, "note !") {
			t.Errorf("the migration did not run exactly once: the note ends in %q", text[len(text)-8:])
		}
	}
}

func TestVersionOneOpensWhole(t *testing.T) {
	s, all := In(t.TempDir()), migrations
	migrations = all[:1]
	err := s.Update(func(tx *Tx) error {
		return errors.Join(addNote(tx), tx.exec(`
			insert into launches values (7, 'codex', 's1', '/app', 'm', 0, 5000, 0, 1, 'p', 'sock', 'srv', '%1', '$1', '@1', 'work', 'a name', 0, 0, '', '', '', '');
			insert into sightings values ('codex', 's1', 7, '/app', 0, 1, 'p', 1, 'h', 'sock', 'srv', '%1', '$1', '@1', 'work')`))
	})
	migrations = all
	must(t, err)
	snapshot, place := read(t, s), Place{Socket: "sock", Server: "srv", Pane: "%1", Session: "$1", Window: "@1", WindowName: "work"}
	if len(snapshot.Session(key).Notes) != 1 || snapshot.Launches[0].Name.Text != "a name" || snapshot.Launches[0].Place != place || snapshot.Sightings[0].Place != place {
		t.Errorf("it reads as %+v", snapshot)
	}
}

func TestOnlyALaunchsFirstSessionGetsItsNameAndOrigin(t *testing.T) {
	s := In(t.TempDir())
	l := Launch{
		Session: Key{Harness: "codex"}, Permissions: session.Edit, Started: time.UnixMilli(5000),
		Name: Name{"side quest", true}, Origin: Origin{Kind: Branch, Parent: key, Entry: "e7"},
	}
	must(t, s.Update(func(tx *Tx) error {
		return errors.Join(tx.AddLaunch(&l), tx.Bind(l.ID, "child"), tx.Bind(l.ID, "cleared"))
	}))
	snapshot := read(t, s)
	child, cleared := snapshot.Session(Key{"codex", "child"}), snapshot.Session(Key{"codex", "cleared"})
	if child.Name != l.Name || child.Origin != (Origin{Branch, key, "e7", l.Started}) || child.Permissions != session.Edit {
		t.Errorf("the first session is %+v", child)
	}
	if cleared.Name.Text != "" || cleared.Origin.Kind != "" || cleared.Permissions != session.Edit || snapshot.Launches[0].Session.ID != "cleared" {
		t.Errorf("the second session is %+v", cleared)
	}
}

func BenchmarkRead(b *testing.B) {
	s := In(b.TempDir())
	err := s.Update(func(tx *Tx) (err error) {
		for i := range 200 {
			err = errors.Join(err, tx.SetName(Key{"codex", fmt.Sprint(i)}, Name{Text: "a name"}))
		}
		return err
	})
	for err == nil && b.Loop() {
		_, err = s.Read()
	}
	if err != nil {
		b.Fatal(err)
	}
}
