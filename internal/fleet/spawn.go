package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/store"
	"skein/internal/term"
	"skein/internal/worktree"
)

// SpawnRequest asks for a new delegate.
type SpawnRequest struct {
	Task    string `json:"task" jsonschema:"the whole task: the agent sees nothing of your conversation"`
	Name    string `json:"name,omitempty" jsonschema:"a short name, which also names its branch"`
	Harness string `json:"harness,omitempty" jsonschema:"claude, codex, copilot, opencode, pi or gemini; the default is your own"`
	Model   string `json:"model,omitempty" jsonschema:"as that CLI spells it; the default is the CLI's"`
	Role    string `json:"role,omitempty" jsonschema:"for an orchestrator: worker (the default), reviewer or planner; or a role that the person has defined"`
	TaskID  int    `json:"task_id,omitempty" jsonschema:"for an orchestrator: the task on the board; without it, one is added"`
}

// Spawned describes a new delegate.
type Spawned struct {
	Agent    string   `json:"agent,omitempty"`
	Role     string   `json:"role,omitempty"`
	Harness  string   `json:"harness,omitempty"`
	Branch   string   `json:"branch,omitempty"`
	Worktree string   `json:"worktree,omitempty"`
	TaskID   int      `json:"task_id,omitempty"`
	Pane     string   `json:"pane,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	opened Opened
}

// birth is a delegate in the making.
type birth struct {
	by               string // the head, or the person
	name, role, kind string
	harness          harness.Harness
	model            string
	level            session.Permissions
	from             string // the commit that its checkout starts at
	job              job
	// plan makes its session, once it has a folder. It passes on prompt if it can.
	plan   func(m *store.Member, prompt string) (core.Plan, error)
	forked bool
}

func (a Agent) spawn(ctx context.Context, request SpawnRequest) (Spawned, error) {
	if strings.TrimSpace(request.Task) == "" {
		return Spawned{}, errors.New("task is empty; say what the agent is to do")
	}
	l, err := a.snapshot(a.Group)
	if err != nil {
		return Spawned{}, err
	}
	c, err := core.Open(a.beside(l).options)
	if err != nil {
		return Spawned{}, err
	}
	defer c.Close()
	name, role, err := l.spawnable(request.Role, c.Config.Roles)
	if err != nil {
		return Spawned{}, err
	}
	b := birth{by: a.Name, name: request.Name, role: name, kind: role.Kind, model: request.Model}
	if b.harness, err = all.Find(cmp.Or(strings.TrimSpace(request.Harness), role.Harness, l.head.Session.Harness)); err != nil {
		return Spawned{}, err
	}
	if own, _ := all.Find(role.Harness); role.Harness == "" || own == b.harness { // a model belongs to its CLI
		b.model = cmp.Or(b.model, role.Model)
	}
	b.plan = func(m *store.Member, prompt string) (core.Plan, error) {
		options := core.LaunchOptions{Dir: m.Dir, Model: b.model, Permissions: m.Permissions, Prompt: prompt, Confined: true}
		return planStart(ctx, c, b.harness, core.StartOptions{LaunchOptions: options})
	}
	if b.level, err = l.permit(c, b); err != nil {
		return Spawned{}, err
	}
	if b.job, err = a.prepare(ctx, l, b.kind, request.TaskID, request.Task); err != nil {
		return Spawned{}, err
	}
	b.from = b.job.commit
	return a.bear(ctx, c, l.Group, b)
}

// permit settles a delegate's level. It is wider than the group's only where the person's config allows that.
func (l *ledger) permit(c *core.Core, b birth) (session.Permissions, error) {
	level, cli := l.level(b.kind), b.harness.Info()
	_, err := b.plan(&store.Member{Dir: l.Dir, Permissions: level}, "")
	if _, unsupported := errors.AsType[*harness.UnsupportedError](err); !unsupported {
		return level, err
	}
	if slices.Contains(c.Config.Unrestricted, cli.Name) {
		return session.All, nil
	}
	return 0, fmt.Errorf("%s cannot be held to this group's %q permissions; choose another harness. Only the person can allow it, "+
		"by starting the group with --permissions all, or with unrestricted = [%q] in config.toml", cli.Title, level, cli.Program)
}

// bear claims a place in the group, makes the worktree and opens the pane. After a failure, none of them is left.
func (f Fleet) bear(ctx context.Context, c *core.Core, group store.Group, b birth) (_ Spawned, err error) {
	var m *store.Member
	err = f.change(group.ID, func(l *ledger) error {
		if err := cmp.Or(l.admit(), l.mayAssign(b.kind, nil, b.job)); err != nil {
			return err
		}
		m = l.enrol(l.nameFor(b), b.role, b.kind, b.harness)
		m.Model, m.Permissions = b.model, b.level
		return nil
	})
	if err != nil {
		return Spawned{}, err
	}
	id := m.Member
	tree, err := worktree.Create(ctx, worktree.Options{Env: f.options.Env, Dir: group.Dir, Name: m.Name, From: b.from, Detached: roleOf(b.kind).checkout == detached})
	if err != nil {
		return Spawned{}, errors.Join(fmt.Errorf("no worktree could be made: %w", err), f.unbear(group.ID, id))
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, f.unbear(group.ID, id), tree.Discard(ctx))
		}
	}()
	var prompt string
	err = f.change(group.ID, func(l *ledger) error {
		m = l.member(id)
		m.Dir, m.Worktree, m.Branch, m.Commit = tree.Dir, tree.Root, tree.Branch, tree.Commit
		l.log(eventSpawn, b.by, "%s, %s on %s with %s permissions, at %s in %s", signature(m), m.Role, m.Session.Harness, m.Permissions, short(m.Commit), m.Worktree)
		if b.forked {
			b.job.preface = fmt.Sprintf("You are now %s, a fork of the agent whose conversation this was. From here on, work only in %s.", signature(m), m.Dir)
		}
		err := l.assign(b.by, m, b.job)
		if !b.forked {
			prompt = l.takeFirst(m)
		}
		return err
	})
	if err != nil {
		return Spawned{}, err
	}
	plan, err := b.plan(m, prompt)
	if err != nil {
		return Spawned{}, err
	}
	opened, err := f.open(ctx, c, group.ID, id, plan)
	spawned := Spawned{
		Agent: m.Name, Role: m.Role, Harness: m.Session.Harness, Branch: m.Branch, Worktree: m.Worktree, TaskID: m.Task,
		Pane: opened.Pane.ID, Notes: append(opened.Warnings, tree.Lacks...), opened: opened,
	}
	return spawned, err
}

func (l *ledger) nameFor(b birth) string {
	const longest = 40
	if name := term.Fit(safetext.Line(b.name), longest); name != "" {
		return name
	}
	for n := 1; ; n++ {
		if name := fmt.Sprint(b.role, "-", n); l.named(name) == nil {
			return name
		}
	}
}

// unbear takes back a member who never opened.
func (f Fleet) unbear(group string, id int64) error {
	return f.change(group, func(l *ledger) error {
		m := l.member(id)
		if task := l.taskOf(m); task != nil && task.Branch == m.Branch {
			task.Branch = ""
			l.saveTask(task)
		}
		l.release(m)
		l.Spawns = strings.Replace(l.Spawns, fmt.Sprint(m.Spawned.UnixMilli()), "", 1)
		l.members = slices.DeleteFunc(l.members, func(other *store.Member) bool { return other == m })
		return l.tx.RemoveMember(id)
	})
}
