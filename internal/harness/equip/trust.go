package equip

import (
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/session"
)

// InheritsTrust reports whether a worktree should be given the trust of its main checkout. Decisions
// are the person's, by folder; the nearest one holds, and any that covers the worktree itself stands.
func InheritsTrust(c *harness.Command, kit harness.Kit, decisions map[string]bool) bool {
	if kit.Worktree == nil {
		return false
	}
	if _, decided := nearest(decisions, c.Dir); decided {
		return false
	}
	below, err := filepath.Rel(kit.Worktree.Root, resolved(c.Dir))
	trusted, _ := nearest(decisions, filepath.Join(kit.Worktree.Main, below))
	return err == nil && trusted
}

func nearest(decisions map[string]bool, dir string) (trusted, decided bool) {
	dir, longest := resolved(dir), -1
	for folder, decision := range decisions {
		folder = resolved(folder)
		if session.Within(dir, folder) && (len(folder) > longest || len(folder) == longest && !decision) {
			trusted, longest = decision, len(folder)
		}
	}
	return trusted, longest >= 0
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}
