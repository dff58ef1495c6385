package pitfalls

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
)

const (
	dataDir  = ".local/share/opencode"
	database = dataDir + "/opencode.db"
)

func addSession(n int, title string) string {
	return fmt.Sprintf(`insert into session values ('ses_n%[1]d', null, '/app', '%[2]s', null, %[3]d, %[3]d, null);
		insert into message values ('n%[1]d', 'ses_n%[1]d', %[3]d, %[3]d, '{"role":"user"}');
		insert into part values ('n%[1]d', 'n%[1]d', 'ses_n%[1]d', %[3]d, '{"type":"text","text":"hi"}');`, n, title, 1750000000000+n)
}

func (h *home) wantOpenCodeTitles(newest ...string) {
	h.Helper()
	h.wantTitles(append(newest, "Queue retries (fork #1)", "Queue retries")...)
}

// copyLive stands for a backup or a crash: the files as they are while rows are only in the log.
func copyLive(t *testing.T, suffixes ...string) *home {
	live, copied := newHome(t), newHome(t)
	live.fixture("opencode", "database")
	live.Database(database, addSession(1, "only in the log"))
	copied.Check(os.MkdirAll(copied.Path(dataDir), 0o700))
	for _, suffix := range suffixes {
		data, err := os.ReadFile(live.Path(database + suffix))
		copied.Check(err)
		copied.Check(os.WriteFile(copied.Path(database+suffix), data, 0o600))
	}
	return copied
}

func TestSQLiteInWALMode(t *testing.T) {
	t.Run("writer running", func(t *testing.T) {
		h := newHome(t)
		h.fixture("opencode", "database")
		h.wantOpenCodeTitles()
		writer := h.Database(database, addSession(1, "one"))
		h.wantOpenCodeTitles("one")
		_, err := writer.Exec("update session set title = 'renamed' where id = 'ses_n1'; begin;" + addSession(2, "two"))
		h.Check(err)
		h.wantOpenCodeTitles("renamed")
		_, err = writer.Exec("delete from session where id = 'ses_n1'; commit")
		h.Check(err)
		h.wantOpenCodeTitles("two")
	})
	for name, suffixes := range map[string][]string{"writer stopped": {""}, "writer killed": {"", "-wal", "-shm"}, "log without its index": {"", "-wal"}} {
		t.Run(name, func(t *testing.T) { checkUntouched(copyLive(t, suffixes...), len(suffixes) > 1) })
	}
}

func checkUntouched(h *home, hasLog bool) {
	before := h.Snapshot(dataDir)
	if hasLog {
		h.wantOpenCodeTitles("only in the log")
	} else {
		h.wantOpenCodeTitles()
	}
	if !maps.Equal(before, h.Snapshot(dataDir)) {
		h.Error("reading changed the store, or left a file in it")
	}
}

func TestUnreadableIsNotEmpty(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "still listed"))
	h.Check(os.Rename(h.Write(dataDir+"/text", strings.Repeat("not a database ", 100)), h.Path(database)))
	h.wantTitles("still listed")
	if warnings := h.open().Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], h.Path(database)) {
		t.Errorf("warnings: %q", warnings)
	}
}
