package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/osenv"
	"skein/internal/proc"
	"skein/internal/worktree"
)

// Scope is the part of the history that an agent may recall. The zero value is all of it.
type Scope struct {
	Name  string // for sentences; "" if it is everything
	holds func(dir string) bool
}

// ScopeOf returns the working folder's repository with its worktrees. Outside a repository it is
// that one folder, since all that lies below a home folder is no narrower than everything.
func ScopeOf(ctx context.Context, env osenv.Env) Scope {
	if repository, ok := worktree.RepositoryOf(ctx, env, env.Dir); ok {
		return Scope{env.Tilde(repository.Roots[0]) + " and its worktrees", repository.Holds}
	}
	here := catalog.Resolved(env.Dir)
	return Scope{"the folder " + env.Tilde(here), func(dir string) bool { return dir == here }}
}

// Test returns the scope's test, which asks the disk once for each folder.
func (scope Scope) Test() func(*catalog.Session) bool {
	answers := map[string]bool{"": scope.holds == nil}
	return func(s *catalog.Session) bool {
		holds, known := answers[s.CWD]
		if !known {
			holds = scope.holds == nil || scope.holds(catalog.Resolved(s.CWD))
			answers[s.CWD] = holds
		}
		return holds
	}
}

// ResolveWithin is Resolve, but it tells nothing of the sessions outside a scope, not even that they exist.
func (c *Core) ResolveWithin(ctx context.Context, scope Scope, text string) (Ref, error) {
	if scope.holds == nil {
		return c.Resolve(ctx, text)
	}
	if err := c.Catalog.ReadAll(ctx); err != nil {
		return Ref{}, err
	}
	holds := scope.Test()
	c.Catalog.Retain(holds)
	defer c.Catalog.Reassemble()
	ref, err := c.Resolve(ctx, text)
	if errors.Is(err, ErrNoSession) || err == nil && !holds(ref.Session) {
		return Ref{}, fmt.Errorf("%w %q in %s", ErrNoSession, text, scope.Name)
	}
	return ref, err
}

// Asker returns the session of the agent that started this process and has just called on it, or nil.
// Where its CLI leaves no proof, that is the one which it may hold and which was written last, moments ago.
func (c *Core) Asker(ctx context.Context) (asker *catalog.Session, err error) {
	const moments = time.Minute
	if err := c.Catalog.Identify(ctx); err != nil {
		return nil, err
	}
	self := proc.Process{PID: os.Getpid()}
	isAbove := func(pid int) bool { return pid != 0 && self.Below(pid) }
	for _, s := range c.Catalog.Sessions() {
		if s.State == catalog.Resumable || asker != nil && !s.LastActive.After(asker.LastActive) {
			continue
		}
		if isAbove(s.PID) || s.State == catalog.Unknown && c.Now.Sub(s.LastActive) < moments &&
			slices.ContainsFunc(c.Catalog.Holders(s.Harness), func(h harness.Holder) bool { return isAbove(h.PID) }) {
			asker = s
		}
	}
	return asker, nil
}
