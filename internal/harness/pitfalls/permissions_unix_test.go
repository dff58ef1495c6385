//go:build unix

package pitfalls

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skein/internal/core"
	"skein/internal/doctor"
)

// obeyPermissions makes root an ordinary user until the test ends.
func obeyPermissions(t *testing.T) {
	if os.Geteuid() != 0 {
		return
	}
	if err := syscall.Seteuid(65534); err != nil {
		t.Skip("root ignores permissions, and cannot become another user here:", err)
	}
	t.Cleanup(func() {
		if err := syscall.Seteuid(0); err != nil {
			t.Fatal(err)
		}
	})
}

func (h *home) restrict(name string, mode fs.FileMode) {
	h.Check(os.Chmod(h.Path(name), mode))
	h.Cleanup(func() { h.Check(os.Chmod(h.Path(name), 0o700)) })
}

func TestSQLiteInAReadOnlyFolder(t *testing.T) {
	obeyPermissions(t)
	for _, suffixes := range [][]string{{""}, {"", "-wal"}, {"", "-wal", "-shm"}} {
		h := copyLive(t, suffixes...)
		for _, suffix := range suffixes {
			h.restrict(database+suffix, 0o400)
		}
		h.restrict(dataDir, 0o500)
		checkUntouched(h, len(suffixes) > 1)
	}
}

func TestUnreadableFilesCostAWarning(t *testing.T) {
	obeyPermissions(t)
	h := newHome(t)
	h.Write(file, user(0, "readable"))
	h.Write(other, user(1, "locked away"))
	h.Write(rollout, codex(typed("behind a closed folder")))
	h.restrict(other, 0)
	h.restrict(".codex/sessions", 0)
	c := h.open()
	listing, err := c.List(t.Context(), core.Filter{}, 0)
	h.equal("total, warnings and error", []any{listing.Total, len(c.Warnings()), err}, []any{1, 2, nil})
}

func TestReadOnlyCache(t *testing.T) {
	obeyPermissions(t)
	h := newHome(t)
	h.Write(file, user(0, "one"))
	h.wantTitles("one")
	h.restrict(".cache/skein", 0o500)
	h.Write(file, user(0, "changed"))
	c := h.open()
	report, err := doctor.Examine(t.Context(), c)
	h.Check(err)
	h.equal("title", c.Catalog.Sessions()[0].Label(), "changed")
	if problem := report.Cache.Problem; problem == nil || !strings.Contains(*problem, "cannot be written") {
		t.Errorf("doctor says %v of the cache", problem)
	}
}

func TestCacheIsOwnerOnly(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "one")+reply(1, strings.Repeat("x", 5<<20)))
	h.wantTitles("one")
	h.Check(filepath.Walk(h.Path(".cache/skein"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}
