package fleet

import (
	"cmp"
	"context"
	"fmt"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/store"
	"skein/internal/tmux"
)

// ForkRequest asks for a copy of an agent.
type ForkRequest struct {
	Agent string `json:"agent" jsonschema:"its name; a lead can name itself, as lead, to open a standalone copy"`
	Task  string `json:"task,omitempty" jsonschema:"what the copy is to do"`
	Name  string `json:"name,omitempty" jsonschema:"a short name for the copy"`
}

func (a Agent) fork(ctx context.Context, request ForkRequest) (Spawned, error) {
	l, m, err := a.addressee(request.Agent)
	if err != nil {
		return Spawned{}, err
	}
	return a.forkMember(ctx, l, m, a.Name, "", request)
}

// Fork forks a session inside its group, if it is a delegate's and that group is running. Otherwise
// it reports false, and the session is to be forked like any other.
func (f Fleet) Fork(ctx context.Context, ref core.Ref, options core.DeriveOptions) (opened Opened, inGroup bool, err error) {
	l, m := f.memberOf(ref.Session)
	if m == nil || m.Standing == store.Leads || guarded(m) && !l.alive(l.head) {
		return opened, false, nil
	}
	if guarded(m) && (options.Dir != "" || options.Permissions != 0 || options.Unlaunched || len(options.Args) > 0) {
		return opened, true, fmt.Errorf("a fork of %s joins its group, which settles its folder, permissions and command; to take it out of the group, add --alone", m.Name)
	}
	spawned, err := f.forkMember(ctx, l, m, person, ref.Entry, ForkRequest{Name: options.Name, Task: options.Prompt})
	if err == nil {
		err = f.change(l.ID, func(l *ledger) error {
			l.post(fromSkein, l.head, "The person forked %s. The fork is your agent %s.", m.Name, signature(l.named(spawned.Agent)))
			return nil
		})
	}
	return spawned.opened, true, err
}

// memberOf returns the member whose present session this is, or nil.
func (f Fleet) memberOf(s *catalog.Session) (*ledger, *store.Member) {
	if s == nil || s.Membership.Group == "" {
		return nil, nil
	}
	l, err := f.snapshot(s.Membership.Group)
	if err != nil {
		return nil, nil
	}
	return l, l.find(func(m *store.Member) bool { return m.Session == core.KeyOf(s) })
}

func (f Fleet) forkMember(ctx context.Context, l *ledger, m *store.Member, by, entry string, request ForkRequest) (Spawned, error) {
	if !guarded(m) && m.Standing != store.Leads {
		return Spawned{}, fmt.Errorf("a group has one %s, so it cannot be forked; a person can copy just its conversation with skein fork --alone", m.Kind)
	}
	if judge := l.judgeOf(m.Task); judge != nil {
		return Spawned{}, fmt.Errorf("%s cannot be forked while %s is at work on task %d; wait for its verdict or plan", m.Name, judge.Name, m.Task)
	}
	c, err := core.Open(f.beside(l).options)
	if err != nil {
		return Spawned{}, err
	}
	defer c.Close()
	s := sessionOf(ctx, c, m)
	if s == nil {
		return Spawned{}, fmt.Errorf("%s has no conversation to fork yet", m.Name)
	}
	fork := func(name string, options core.LaunchOptions) (core.Plan, error) {
		derived, err := c.Fork(ctx, core.Ref{Session: s, Entry: entry}, core.DeriveOptions{LaunchOptions: options, Name: name, Placement: core.Detached})
		return derived.Plan, err
	}
	if m == l.head {
		plan, err := fork(request.Name, core.LaunchOptions{Permissions: m.Permissions, Prompt: request.Task})
		if err != nil {
			return Spawned{}, err
		}
		return f.openStandalone(ctx, c, l, plan)
	}
	b := birth{
		by: by, name: cmp.Or(request.Name, m.Name+"-fork"), role: m.Role, kind: m.Kind, harness: s.Harness, model: m.Model,
		level: m.Permissions, from: m.Commit, job: job{text: request.Task, aside: m.Kind == reviewer}, forked: true,
		plan: func(child *store.Member, _ string) (core.Plan, error) {
			return fork(child.Name, core.LaunchOptions{Dir: child.Dir, Permissions: child.Permissions, Confined: true})
		},
	}
	if m.Branch != "" {
		if b.from, err = f.git(l.Dir).Tip(ctx, m.Branch); err != nil {
			return Spawned{}, err
		}
	}
	spawned, err := f.bear(ctx, c, l.Group, b)
	if dirty, _ := f.git(m.Worktree).Uncommitted(ctx); dirty {
		spawned.Notes = append(spawned.Notes, m.Name+" has uncommitted edits, which the fork does not have.")
	}
	return spawned, err
}

// openStandalone opens a lead's fork in a window of its own, with no tools and no part in the group.
func (f Fleet) openStandalone(ctx context.Context, c *core.Core, l *ledger, plan core.Plan) (Spawned, error) {
	spawned := Spawned{Notes: []string{"The fork is a standalone pane for the person. It is no lead and no helper, and will not report."}}
	head, err := f.pane(ctx, l.launches[l.head.Launch])
	if err != nil {
		return spawned, err
	}
	opened, err := c.OpenPane(ctx, plan, tmux.Spec{Session: head.Session}, func(warning string) { spawned.Notes = append(spawned.Notes, warning) })
	spawned.Pane = opened.Pane.ID
	return spawned, err
}
