package fleet

import (
	"fmt"
	"os"
	"time"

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
func (f Fleet) loadingTools(l *ledger, m *store.Member) bool {
	const settles, patience = 500 * time.Millisecond, 45 * time.Second
	if time.Since(l.launches[m.Launch].Started) > patience { // its server has failed, or the person has turned it off
		return false
	}
	mark, err := os.Stat(f.offerMark(m))
	return err != nil || time.Since(mark.ModTime()) < settles
}
