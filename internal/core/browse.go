package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skein/internal/catalog"
	"skein/internal/index"
	"skein/internal/launch"
	"skein/internal/search"
	"skein/internal/store"
)

// Browse is Search for a person who is typing. It leaves out the sessions that are not read
// yet, and a query without words gives all that its filters allow, whatever the limit.
func (l Look) Browse(ctx context.Context, options SearchOptions) (result SearchResult, err error) {
	if result.Query, err = search.Parse(options.Query, false); err != nil {
		return result, err
	}
	only := options.Filter.Only
	options.Filter.Only = func(s *catalog.Session) bool { return isWhole(s) && (only == nil || only(s)) }
	if options.IndexedOnly = true; result.Query.HasText() {
		if x := l.openIndex(); l.Partial && x != nil && x.Len() == 0 {
			return l.searchNewest(ctx, options)
		}
		if result, err = l.Search(ctx, options); err != nil && l.openIndex() != nil && l.openIndex().Damaged() {
			return l.searchMending(ctx, options)
		}
		return result, err
	}
	keep, err := l.searchMatcher(options.Filter, result.Query.Filters)
	if err != nil {
		return result, err
	}
	if others, hides := options.Filter.others(); hides {
		hidden, _ := l.searchMatcher(others, result.Query.Filters) // its values have passed
		result.Hidden.Total = len(l.Catalog.Select(hidden))
	}
	sessions := l.Catalog.Select(keep)
	result.Hits, result.Total = make([]search.Hit, len(sessions)), len(sessions)
	for i, s := range sessions {
		result.Hits[i].Session = s
	}
	return result, nil
}

// isWhole reports whether reading a session would leave the catalogue as it is.
func isWhole(s *catalog.Session) bool {
	return s.IsRead() && !slices.ContainsFunc(s.Helpers, func(t *catalog.Transcript) bool { return !t.IsRead() })
}

// searchMending searches on a Core that may index again what fails its checksum. Only a search finds such damage.
func (l Look) searchMending(ctx context.Context, options SearchOptions) (SearchResult, error) {
	fresh, err := Open(l.Options)
	if err != nil {
		return SearchResult{}, err
	}
	defer fresh.Close()
	options.IndexedOnly = false
	return fresh.Search(ctx, options)
}

// searchNewest reads the latest few sessions themselves, for the seconds before a first index has anything.
func (l Look) searchNewest(ctx context.Context, options SearchOptions) (SearchResult, error) {
	newest := l.Catalog.Select(options.Filter.Only)
	newest = newest[:min(len(newest), firstScreens)]
	options.Filter.Only = func(s *catalog.Session) bool { return slices.Contains(newest, s) }
	unindexed := *l.Core
	unindexed.openIndex = func() *index.Index { return nil }
	return unindexed.Search(ctx, options)
}

// Obstacles say why each thing cannot be done with a session. Nil is no reason known before trying.
type Obstacles struct {
	Resume  error // also if it is running
	Move    error // resume it in another folder
	Command error // spell the command that resumes it
	Derive  error // fork or compact it
	Carry   error
	Edit    error
	Parent  error
	Record  error // name it, or keep notes on it
	Keep    error
}

// Obstacles checks a session, and changes nothing.
func (c *Core) Obstacles(s *catalog.Session) (o Obstacles) {
	installed := c.CanLaunch(s.Harness, Beside)
	_, o.Carry = c.launchDir(s, "")
	_, o.Command = c.checkResume(s, LaunchOptions{Force: true})
	_, o.Resume = c.checkResume(s, LaunchOptions{})
	_, o.Move = c.checkResume(s, LaunchOptions{Dir: c.Env.Home()})
	_, o.Edit = c.EditDir(s)
	o.Resume, o.Move, o.Derive = cmp.Or(o.Resume, installed), cmp.Or(o.Move, installed), cmp.Or(o.Carry, installed)
	o.Parent, o.Record, o.Keep = NoParent(s), c.StoreProblem(), cannotKeep(s.Harness)
	return o
}

// NoParent says why a session has no parent to go to, and is nil if it has one.
func NoParent(s *catalog.Session) error {
	switch {
	case s.ParentID == "":
		return errors.New("this session is no fork")
	case s.Parent == nil:
		return fmt.Errorf("its parent, %s, is no longer on record", idStart(s.ParentID))
	}
	return nil
}

// ResumeLine spells, for a shell, the command that resumes a session once it is not running.
// The session may come from another Core, or from a host.
func (c *Core) ResumeLine(ctx context.Context, s *catalog.Session) (string, error) {
	if s.Host != "" {
		h, err := c.HostOf(s)
		return launch.ShellLine(h.Open("resume", s.Ref())), err
	}
	ref, err := c.Resolve(ctx, s.Ref())
	if err != nil {
		return "", err
	}
	plan, err := c.PlanResume(ref.Session, LaunchOptions{Force: true})
	if err != nil {
		return "", err
	}
	return plan.ShellLine()
}

// ShellLine spells a plan for a shell to run.
func (p Plan) ShellLine() (string, error) {
	command, err := Printable(p.Command)
	return launch.ShellLine(command), err
}

// AllBlocked is the obstacles of a session with which nothing can be done.
func AllBlocked(why error) Obstacles { return Obstacles{why, why, why, why, why, why, why, why, why} }

// WithoutFlags returns an error's cause without the advice to pass a flag, for a front end that has none.
func WithoutFlags(err error) string {
	text := err.Error()
	if at := strings.LastIndex(text, "; "); at > 0 && strings.Contains(text[at:], " --") {
		return text[:at]
	}
	return text
}

// Known returns a session that has been read whole, or nil.
func (l Look) Known(key store.Key) *catalog.Session {
	if l.Core == nil {
		return nil
	} else if s := l.Find(key); s != nil && isWhole(s) {
		return s
	}
	return nil
}
