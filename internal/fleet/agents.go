package fleet

import (
	"context"
	"fmt"
	"slices"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/observe"
	"skein/internal/parallel"
	"skein/internal/store"
	"skein/internal/term"
)

// AgentRequest names one of the caller's agents.
type AgentRequest struct {
	Agent string `json:"agent" jsonschema:"its name"`
}

// Listed is a delegate as its head sees it.
type Listed struct {
	Agent    string `json:"agent"`
	Role     string `json:"role"`
	Harness  string `json:"harness"`
	State    string `json:"state"`
	Duty     string `json:"duty,omitempty"`
	TaskID   int    `json:"task_id,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	Report   string `json:"last_report,omitempty"`
	Held     string `json:"message_held,omitempty"`
}

func (a Agent) list(ctx context.Context, _ struct{}) ([]Listed, error) {
	l, err := a.snapshot(a.Group)
	if err != nil {
		return nil, err
	}
	delegates := slices.DeleteFunc(slices.Clone(l.members), func(m *store.Member) bool { return m == l.head || !present(m) && m.Worktree == "" })
	listed := make([]Listed, len(delegates))
	parallel.Each(delegates, func(i int, m *store.Member) {
		listed[i] = Listed{
			Agent: m.Name, Role: m.Role, Harness: m.Session.Harness, State: a.stateOf(ctx, l, m), Duty: dutyWords(m.Duty), TaskID: m.Task,
			Branch: m.Branch, Worktree: m.Worktree, Report: term.Fit(core.View{}.Line(m.Report), 200), Held: m.Held,
		}
	})
	return listed, nil
}

func (f Fleet) stateOf(ctx context.Context, l *ledger, m *store.Member) string {
	if m.State != store.Live {
		return string(m.State)
	}
	seen, err := f.observe(ctx, l, m)
	if err != nil {
		return string(harness.Unknown)
	}
	return string(seen.State)
}

func (f Fleet) observe(ctx context.Context, l *ledger, m *store.Member) (observe.Observation, error) {
	launch := l.launches[m.Launch]
	return observe.Pane(ctx, f.serverOf(launch), launch.Place.Pane, harnessOf(m))
}

func (a Agent) focus(ctx context.Context, request AgentRequest) (string, error) {
	l, m, err := a.addressee(request.Agent)
	if err != nil {
		return "", err
	}
	launch := l.launches[m.Launch]
	pane, err := a.pane(ctx, launch)
	if err != nil {
		return "", fmt.Errorf("%s has no pane now; send_prompt brings it back", m.Name)
	}
	return "The person now sees " + m.Name + ".", a.serverOf(launch).Focus(ctx, pane)
}

func (a Agent) kill(ctx context.Context, request AgentRequest) (string, error) {
	_, m, err := a.addressee(request.Agent)
	if err != nil {
		return "", err
	} else if !guarded(m) {
		return "", fmt.Errorf("the pane of %s is the person's, and only they end it", m.Name)
	}
	err = a.act(func(l *ledger, _ *store.Member) error {
		if m = l.member(m.Member); m.State != store.Ended {
			l.end(m, "was ended by "+a.Name)
		}
		return nil
	})
	if err == nil {
		a.closePane(ctx, m.Launch)
	}
	return signature(m) + " has ended. Its worktree and conversation stay.", err
}

// sessionOf returns a member's session, read whole, or nil if it has no transcript.
func sessionOf(ctx context.Context, c *core.Core, m *store.Member) *catalog.Session {
	if m.Session.ID == "" || c.Catalog.Identify(ctx) != nil {
		return nil
	}
	if s := c.Find(m.Session); s == nil || c.Catalog.Complete(ctx, s) != nil {
		return nil
	}
	return c.Find(m.Session)
}
