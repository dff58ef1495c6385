package peer

import (
	"context"
	"fmt"
	"slices"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/launch"
	"skein/internal/search"
	"skein/internal/term"
	"skein/internal/tmux"
)

// HostOf returns the machine that a session was found on.
func HostOf(o core.Options, s *catalog.Session) (Host, error) {
	hosts, err := Hosts(o)
	for _, h := range hosts {
		if h.Name == s.Host {
			return h, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("%s is no longer among the hosts", s.Host)
	}
	return Host{}, err
}

// OpenAbroad runs a host's command for a session in a focused pane beside this one.
func OpenAbroad(ctx context.Context, c *core.Core, s *catalog.Session, command harness.Command) error {
	here, err := c.Tmux().Here(ctx)
	if err != nil {
		return err
	}
	label := s.Host + ": " + term.Fit(core.View{NoContent: c.View.NoContent}.Called(s), 48)
	pane, err := launch.OpenPane(ctx, c.Tmux(), tmux.Spec{Beside: &here, Dir: command.Dir, WindowName: label}, func(pane tmux.Pane) (launch.Order, error) {
		return launch.NewOrder(c.Env, command), c.Tmux().Adopt(ctx, pane, 0, label)
	})
	if err != nil {
		return err
	}
	return c.Tmux().Focus(ctx, pane)
}

// Interleave adds hosts' results to this machine's: by time or, since their scores cannot be compared, by rank.
func Interleave(local core.SearchResult, abroad ...core.SearchResult) core.SearchResult {
	if len(abroad) == 0 || local.Query == nil {
		return local
	}
	rank := map[*catalog.Session]int{}
	all := core.SearchResult{Query: local.Query, Corrections: local.Corrections, Hidden: local.Hidden}
	for _, part := range append([]core.SearchResult{local}, abroad...) {
		all.Hits, all.Total, all.AtLeast = append(all.Hits, part.Hits...), all.Total+part.Total, all.AtLeast || part.AtLeast
		for i, hit := range part.Hits {
			rank[hit.Session] = i
		}
	}
	slices.SortStableFunc(all.Hits, func(a, b search.Hit) int {
		if local.Query.HasText() {
			return rank[a.Session] - rank[b.Session]
		}
		return b.Session.LastActive.Compare(a.Session.LastActive)
	})
	return all
}
