package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/config"
	"skein/internal/core"
	"skein/internal/store"
)

// State says whether a group can be resumed, and if not, why.
type State string

// The states of a group.
const (
	Running      State = "running"
	Resumable    State = "resumable"
	Unidentified State = "unidentified"
	SessionGone  State = "session_gone"
	Unreadable   State = "unreadable"
)

// Group describes a group. Its text is safe to print, and what is unknown or hidden is null.
type Group struct {
	ID      string  `json:"id"`
	Kind    string  `json:"kind"` // lead or orchestrator
	Harness string  `json:"harness"`
	Session *string `json:"session_id"`
	Dir     string  `json:"cwd"`
	Goal    *string `json:"goal"`
	State   State   `json:"state"`
	// Reason says why it cannot be resumed, and WayOn what to do.
	Reason      *string      `json:"reason"`
	WayOn       *string      `json:"way_on"`
	NeedsYou    bool         `json:"needs_you"`
	Question    *string      `json:"question"`
	Integration *string      `json:"integration_branch"`
	Settings    config.Group `json:"settings"`
	Started     time.Time    `json:"started_at"`
	Active      time.Time    `json:"last_active_at"`
	Delegates   []Delegate   `json:"delegates"`
	Colour      int          `json:"-"` // of the terminal's 256
}

// Delegate describes a member other than the head.
type Delegate struct {
	Name     *string           `json:"name"`
	Role     string            `json:"role"`
	Kind     string            `json:"-"` // the built-in role that it is one of
	Harness  string            `json:"harness"`
	Session  *string           `json:"session_id"`
	State    store.MemberState `json:"state"`
	Branch   *string           `json:"branch"`
	Worktree *string           `json:"worktree"`
}

// Live counts the delegates that ending the group would end.
func (g Group) Live() (count int) {
	for _, d := range g.Delegates {
		if d.State == store.Live || d.State == store.Starting {
			count++
		}
	}
	return count
}

// Orchestrated reports whether its head is an orchestrator.
func (g Group) Orchestrated() bool { return g.Kind == orchestrator }

// Noun is what its delegates are called in a sentence.
func (g Group) Noun() string {
	if g.Orchestrated() {
		return "agent"
	}
	return helper
}

func (f Fleet) ledgers() (all []*ledger, err error) {
	err = f.store.View(func(tx *store.Tx) error {
		groups, err := tx.Groups()
		for _, group := range groups {
			l := openLedger(tx, group)
			all, l.tx = append(all, l), nil
		}
		return err
	})
	rank := func(l *ledger) int {
		if l.alive(l.head) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b *ledger) int { return cmp.Compare(rank(a), rank(b)) })
	return all, err
}

// Groups lists every recorded group: the running ones first, then by their latest activity.
func (f Fleet) Groups(ctx context.Context, c *core.Core) ([]Group, error) {
	ledgers, err := f.ledgers()
	groups := make([]Group, len(ledgers))
	for i, l := range ledgers {
		if groups[i] = f.describe(ctx, c, l); l.needsSupervisor() && !knock(f.file(l.ID, wakeFile), "") && l.find(l.alive) != nil {
			f.startSupervisor(l.ID)
		}
	}
	return groups, cmp.Or(err, ctx.Err())
}

// Describe describes one group.
func (f Fleet) Describe(ctx context.Context, c *core.Core, id string) (Group, error) {
	l, err := f.snapshot(id)
	if err != nil {
		return Group{}, err
	}
	return f.describe(ctx, c, l), ctx.Err()
}

func (f Fleet) describe(ctx context.Context, c *core.Core, l *ledger) Group {
	view := f.options.View
	g := Group{
		ID: l.ID, Kind: l.headKind(), Harness: l.head.Session.Harness, Session: core.OrNull(l.head.Session.ID), Dir: view.Folder(l.Dir), Goal: core.OrNull(view.Line(l.Goal)),
		NeedsYou: l.head.Question != "", Question: core.OrNull(view.Text(l.head.Question)), Integration: core.OrNull(l.Integration),
		Settings: l.settings, Started: l.Started.UTC(), Active: l.Active.UTC(), Colour: l.Colour, State: Resumable, Delegates: []Delegate{},
	}
	g.Settings.Test = view.Line(g.Settings.Test)
	obstacle := l.runningNow()
	if !l.alive(l.head) {
		obstacle = f.obstacle(ctx, c, l)
	}
	if obstacle != nil {
		g.State, g.Reason, g.WayOn = obstacle.State, &obstacle.Reason, &obstacle.WayOn
	}
	for _, m := range l.members {
		if m != l.head {
			g.Delegates = append(g.Delegates, f.describeDelegate(l, m))
		}
	}
	return g
}

func (f Fleet) describeDelegate(l *ledger, m *store.Member) Delegate {
	view, state := f.options.View, m.State
	if present(m) && !l.alive(m) {
		state = store.Stopped
	}
	return Delegate{
		Name: core.OrNull(view.Line(m.Name)), Role: view.Label(m.Role), Kind: m.Kind, Harness: m.Session.Harness, Session: core.OrNull(m.Session.ID), State: state,
		Branch: core.OrNull(view.Line(m.Branch)), Worktree: core.OrNull(view.Line(m.Worktree)),
	}
}

// Find returns the id of the group that starts with text. With no text, it is this agent's group, else
// the one that runs in this repository, else the latest there.
func (f Fleet) Find(ctx context.Context, text string) (string, error) {
	var ids []string
	err := f.store.View(func(tx *store.Tx) error {
		groups, err := tx.Groups()
		for _, g := range groups {
			if strings.HasPrefix(g.ID, strings.ToLower(text)) {
				ids = append(ids, g.ID)
			}
		}
		return err
	})
	if err == nil && text == "" {
		ids, err = f.likeliest(ctx)
	}
	switch {
	case err != nil:
		return "", err
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) > 1:
		return "", fmt.Errorf("there are %d groups that could be meant; name one of %s", len(ids), strings.Join(ids, ", "))
	case text == "":
		return "", errors.New("no group has run in this repository; name one from skein group list")
	}
	return "", errNoGroup(text)
}

func (f Fleet) likeliest(ctx context.Context) (ids []string, err error) {
	if m, _ := f.self(); m != nil {
		return []string{m.Group}, nil
	}
	ledgers, err := f.ledgersHere(ctx)
	for i, l := range ledgers {
		if i == 0 || l.alive(l.head) {
			ids = append(ids, l.ID)
		}
	}
	return ids, err
}

// ledgersHere returns the groups of the working folder's repository.
func (f Fleet) ledgersHere(ctx context.Context) ([]*ledger, error) {
	repo, _ := f.git(f.options.Env.Dir).Common(ctx) // outside one, there are none
	ledgers, err := f.ledgers()
	return slices.DeleteFunc(ledgers, func(l *ledger) bool { return l.Repo != repo }), err
}
