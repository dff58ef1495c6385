// Package fleet runs groups of agents: a head, who is a lead or an orchestrator, and its delegates.
//
// All that a group knows is in the store, and each change is one transaction. Three kinds of
// process make them:
//
//	the person's commands   start, resume, land and end a group
//	each agent's tools      spawn, report, and keep the board
//	the group's supervisor  delivers mail, notices exits, applies guardrails and merges
//
// A change wakes the supervisor, or starts one. It keeps nothing that the next would miss.
package fleet

import (
	"errors"
	"os"
	"path/filepath"

	"skein/internal/core"
	"skein/internal/proc"
	"skein/internal/store"
	"skein/internal/worktree"
)

// identityVariable holds an agent's identity, for the server of its tools.
const identityVariable = "SKEIN_AGENT"

// Fleet is the person's groups. It holds no state, and is safe for concurrent use.
type Fleet struct {
	options  core.Options
	store    store.Store
	identity string // of the agent that this process runs under, if any
	session  string // the tmux session for a head's window, if not this one
}

// New returns the groups of an environment.
func New(options core.Options) Fleet {
	identity := options.Env.Get(identityVariable)
	options.Env, options.Once = options.Env.With(nil, []string{identityVariable}), false
	return Fleet{options: options, store: store.In(options.Env.DataDir()), identity: identity}
}

// ForAgent is New for the server of an agent's tools. It goes by the environment that the agent was launched
// with: a CLI hands its servers variables of its own, which would mislead or crash the agents that it spawns.
func ForAgent(options core.Options) Fleet {
	identity := options.Env.Get(identityVariable)
	for p := (proc.Process{PID: os.Getppid()}); p.PID > 1; p.PID = p.Parent() {
		if env := p.Env(); identity != "" && env.Get(identityVariable) == identity && env.Home() != "" {
			options.Env.Vars = env.Own().Vars // the outermost process that has the identity is the one that was launched
		}
	}
	// These are for systems on which no other process's environment can be read.
	options.Env = options.Env.With(nil, []string{"NODE_CHANNEL_FD", "NODE_CHANNEL_SERIALIZATION_MODE"})
	return New(options)
}

// file returns a path in a group's own folder.
func (f Fleet) file(group, name string) string {
	return filepath.Join(f.options.Env.DataDir(), "groups", group, name)
}

func (f Fleet) git(dir string) worktree.Checkout { return worktree.At(f.options.Env, dir) }

// errStaleIdentity is what the tools of a replaced or ended launch answer.
var errStaleIdentity = errors.New("this agent's identity is no longer valid: it was ended, or its group was stopped or resumed elsewhere")

// self returns the member that this process runs under.
func (f Fleet) self() (m *store.Member, err error) {
	err = f.store.View(func(tx *store.Tx) (err error) {
		m, err = tx.Identify(f.identity)
		return err
	})
	if err == nil && m == nil {
		err = errStaleIdentity
	}
	return m, err
}

// personOnly keeps an agent's shell from what is the person's to decide. A lead's pane is the person's own.
func (f Fleet) personOnly(action string) error {
	if m, _ := f.self(); m != nil && m.Standing != store.Leads {
		return errors.New("only a person can " + action + ", and this is an agent's shell; run it in your own terminal")
	}
	return nil
}

func runs(pid int, identity string) bool {
	return identity != "" && proc.Process{PID: pid}.Identity() == identity
}
