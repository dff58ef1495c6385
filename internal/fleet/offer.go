package fleet

import (
	"context"
	"fmt"
	"os"
	"time"

	"skein/internal/observe"
	"skein/internal/store"
)

// OfferTools returns the names of the tools that this process's agent has now, and notes that its CLI has asked for them.
func (f Fleet) OfferTools() []string {
	m, err := f.self()
	if err != nil {
		return nil
	}
	if !exists(f.offerMark(m)) {
		_ = os.WriteFile(f.offerMark(m), nil, 0o600) // without it, the agent's mail only waits longer
		f.poke(m.Group)
	}
	return roleOf(m.Kind).tools
}

// offerMark is a file that each launch begins without.
func (f Fleet) offerMark(m *store.Member) string {
	return f.file(m.Group, fmt.Sprint("offered-", m.Member))
}

// loadingTools reports whether a message could begin a turn that lacks the member's tools. Claude Code opens its inbox first.
func (f Fleet) loadingTools(ctx context.Context, l *ledger, m *store.Member) bool {
	const (
		patience         = 45 * time.Second                        // its server may have failed, or the person may have turned it off
		fastest, slowest = 100 * time.Millisecond, 3 * time.Second // that a CLI takes the list in
	)
	if time.Since(l.launches[m.Launch].Started) > patience {
		return false
	}
	mark, err := os.Stat(f.offerMark(m))
	if err != nil || time.Since(mark.ModTime()) < fastest {
		return true
	} else if time.Since(mark.ModTime()) > slowest {
		return false
	}
	pane, err := f.pane(ctx, l.launches[m.Launch])
	return err == nil && observe.Behind(pane, harnessOf(m))
}
