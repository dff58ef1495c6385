package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/config"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/store"
	"skein/internal/worktree"
)

// StartOptions are the choices for a new group.
type StartOptions struct {
	Harness harness.Harness
	// Dir, Prompt, Args, Name and Model are the head's. Its permissions are those of Settings.
	core.StartOptions
	Settings    config.Group // begin with the person's config
	Orchestrate bool         // an orchestrator in place of a lead
	Manager     harness.Harness
}

// Opened is the pane of a group's agent. It has not been given the focus.
type Opened struct {
	core.Opened
	Group    string
	Warnings []string
	Former   []Delegate // of a lead that is back: its helpers, who are not
}

// Start opens a lead or an orchestrator in a new window.
func (f Fleet) Start(ctx context.Context, options StartOptions) (Opened, error) {
	if key, err := options.Settings.Check(); err != nil {
		return Opened{}, fmt.Errorf("--%s %w", strings.ReplaceAll(key, "_", "-"), err)
	}
	if err := f.personOnly("start a group"); err != nil {
		return Opened{}, err
	}
	c, err := core.Open(f.options)
	if err != nil {
		return Opened{}, err
	}
	defer c.Close()
	options.Permissions, options.Worktree = options.Settings.Permissions, false
	plan, err := planStart(ctx, c, options.Harness, options.StartOptions)
	if err == nil && options.Manager != nil {
		_, err = planStart(ctx, c, options.Manager, core.StartOptions{})
	}
	if err != nil {
		return Opened{}, err
	}
	group, err := f.found(ctx, plan, options)
	if err != nil {
		return Opened{}, err
	}
	opened, err := f.open(ctx, c, group.ID, group.Head, plan)
	if err != nil {
		return opened, errors.Join(err, f.unfound(context.WithoutCancel(ctx), group))
	}
	if options.Manager != nil {
		if _, err := f.OpenManager(ctx, group.ID, ResumeOptions{Harness: options.Manager}); err != nil {
			opened.Warnings = append(opened.Warnings, "the manager did not open: "+err.Error())
		}
	}
	return opened, nil
}

// CanJoin reports what would keep a CLI out of any group.
func CanJoin(c *core.Core, h harness.Harness) error {
	if _, can := h.(harness.Equipper); !can {
		return fmt.Errorf("%s cannot be given skein's tools, so it cannot be in a group", h.Info().Title)
	}
	return c.CanLaunch(h, core.Detached)
}

// planStart is core's PlanStart, for a CLI that can take a group's tools.
func planStart(ctx context.Context, c *core.Core, h harness.Harness, options core.StartOptions) (core.Plan, error) {
	if err := CanJoin(c, h); err != nil {
		return core.Plan{}, err
	}
	if strings.HasPrefix(options.Model, "-") {
		return core.Plan{}, fmt.Errorf("%q is not the name of a model", options.Model)
	}
	return c.PlanStart(ctx, h, options)
}

// found records a group and its head.
func (f Fleet) found(ctx context.Context, plan core.Plan, options StartOptions) (group store.Group, err error) {
	group = store.Group{ID: strings.ToLower(rand.Text()[:6]), Dir: plan.Command.Dir, Goal: options.Prompt, Started: time.Now()}
	git, kind := f.git(group.Dir), lead
	if group.Repo, err = git.Common(ctx); err != nil {
		return group, fmt.Errorf("a group needs a git repository, since each of its agents gets a worktree, and has none at %s: %w", group.Dir, err)
	}
	commit, err := git.Head(ctx)
	if err != nil {
		return group, fmt.Errorf("a group's worktrees start from a commit, and the repository of %s has none; commit first", group.Dir)
	}
	if options.Orchestrate {
		kind, group.Integration = orchestrator, worktree.BranchPrefix+"integration-"+group.ID
		if err := git.MoveBranch(ctx, group.Integration, "", commit); err != nil {
			return group, err
		}
	}
	group.Settings = encodeSettings(options.Settings)
	err = f.store.Update(func(tx *store.Tx) error {
		group.Colour = freshColour(tx)
		l := openLedger(tx, group)
		head := l.enrol(kind, kind, kind, options.Harness)
		head.Model, head.Permissions, head.Told, l.Head = options.Model, options.Permissions, l.now, head.Member
		l.log(eventStart, person, "%s on %s in %s, with %s", kind, head.Session.Harness, group.Dir, group.Settings)
		err := f.commit(l)
		group = l.Group
		return err
	})
	return group, err
}

func encodeSettings(settings config.Group) string {
	encoded, _ := json.Marshal(settings) // Check has refused the numbers that JSON lacks
	return string(encoded)
}

// unfound takes back a group whose head never opened.
func (f Fleet) unfound(ctx context.Context, group store.Group) error {
	if tip, err := f.git(group.Dir).Tip(ctx, group.Integration); err == nil {
		_ = f.git(group.Dir).DeleteBranch(ctx, group.Integration, tip) // it holds no work
	}
	return f.erase(group.ID)
}

// freshColour returns the colour that has gone unused the longest, by a running group least of all.
func freshColour(tx *store.Tx) int {
	unused := []int{39, 208, 170, 78, 220, 141, 203, 44}
	groups, _ := tx.Groups() // at worst, two share a colour
	live, _ := tx.LiveMembers()
	running := slices.DeleteFunc(slices.Clone(groups), func(g store.Group) bool {
		return !slices.ContainsFunc(live, func(m store.Member) bool { return m.Member == g.Head })
	})
	for _, g := range append(running, groups...) {
		if len(unused) > 1 {
			unused = slices.DeleteFunc(unused, func(colour int) bool { return colour == g.Colour })
		}
	}
	return unused[0]
}

func (l *ledger) errStopped() error {
	return fmt.Errorf("the group %s is not running; bring it back with: skein group resume %[1]s", l.ID)
}
