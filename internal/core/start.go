package core

import (
	"cmp"
	"context"
	"fmt"

	"skein/internal/harness"
	"skein/internal/store"
	"skein/internal/worktree"
)

// StartOptions are the choices for a fresh agent. The zero value starts it here, as its own settings say.
type StartOptions struct {
	LaunchOptions
	Name     string
	Worktree bool
	Beside   bool // it will be launched so, and outside tmux needs no pane

	id string // for a session that had one, and was never written
}

// PlanStart checks that a fresh agent can open, makes its worktree if it is to have one, and returns how to open it.
func (c *Core) PlanStart(ctx context.Context, h harness.Harness, options StartOptions) (plan Plan, err error) {
	placement := Detached
	if options.Beside {
		placement = Beside
	}
	if err := c.CanLaunch(h, placement); err != nil {
		return plan, err
	}
	dir := c.Env.Abs(cmp.Or(options.Dir, "."))
	if !isDir(dir) {
		return plan, fmt.Errorf("--dir %s is not a folder", options.Dir)
	}
	if options.Name != "" {
		if options.Name, err = CheckName(options.Name); err != nil {
			return plan, err
		}
	}
	if plan, err = c.planFresh(h, options, dir); err != nil || !options.Worktree {
		return plan, err
	}
	tree, err := worktree.Create(ctx, worktree.Options{Env: c.Env, Dir: dir, Name: cmp.Or(options.Name, h.Info().Program)})
	if err != nil {
		return plan, err
	}
	plan, err = c.planFresh(h, options, tree.Dir)
	plan.Warnings = append(plan.Warnings, tree.Lacks...)
	return plan, err
}

func (c *Core) planFresh(h harness.Harness, options StartOptions, dir string) (plan Plan, err error) {
	starter, ok := h.(harness.Starter)
	if !ok {
		return plan, fmt.Errorf("skein cannot start %s", h.Info().Title)
	}
	choices := c.harnessOptions(h, options.LaunchOptions, dir)
	choices.Assign = options.id
	plan = Plan{Harness: h, Model: options.Model, Permissions: options.Permissions, Args: options.Args, Unwritten: true}
	plan.Name.Text = options.Name
	plan.Command, plan.ID, err = starter.Start(choices)
	return plan, err
}

// OpenedAgent describes the agent that Launch has just opened for a plan.
func (c *Core) OpenedAgent(plan Plan, opened Opened) Agent {
	agent := Agent{
		Harness: plan.Harness, Session: store.Key{Harness: plan.Harness.Info().Name, ID: plan.ID}, State: harness.Starting,
		Pane: opened.Pane, CWD: c.View.Folder(plan.Command.Dir), Branch: c.View.Label(worktree.BranchAt(c.Env, plan.Command.Dir)), Launch: opened.Launch,
	}
	agent.Name = cmp.Or(c.View.Line(plan.Name.Text), c.agentName(agent))
	return agent
}
