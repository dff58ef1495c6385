package core

import (
	"context"
	"errors"
	"fmt"
	"os"

	"skein/internal/catalog"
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

// AskerTest returns a test for the session of the agent that started this process.
func AskerTest() func(*catalog.Session) bool {
	self := proc.Process{PID: os.Getpid()}
	return func(s *catalog.Session) bool { return s.PID != 0 && self.Below(s.PID) }
}
