package core

import (
	"slices"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/store"
)

// Sides chooses sessions by their recorded membership. The zero value chooses all.
type Sides struct {
	Mine          bool // in no group, or a lead's own
	Orchestration bool // an orchestrator's
	Delegates     bool // any other agent's of a group
}

func (sides Sides) holds(s *catalog.Session) bool {
	switch {
	case sides == Sides{}:
		return true
	case s.Membership.Standing == store.Orchestrates:
		return sides.Orchestration
	case s.Membership.Standing == store.Delegated:
		return sides.Delegates
	}
	return sides.Mine
}

// IsMine reports whether a session is the person's own: in no group, or a lead's.
func IsMine(s *catalog.Session) bool { return Sides{Mine: true}.holds(s) }

// others returns the filter for what a filter's sides alone leave out, and false if that is nothing.
func (f Filter) others() (Filter, bool) {
	chosen := f.Sides
	f.Sides = Sides{!chosen.Mine, !chosen.Orchestration, !chosen.Delegates}
	return f, chosen != Sides{} && f.Sides != Sides{}
}

// enrolAgents adds what their groups know of agents. If the database cannot be read, none is in a group.
func (c *Core) enrolAgents(agents []Agent) {
	if !slices.ContainsFunc(agents, func(a Agent) bool { return a.launch.Member != 0 }) {
		return
	}
	_ = c.Store.View(func(tx *store.Tx) error {
		for i := range agents {
			a := &agents[i]
			m, _ := tx.Member(a.launch.Member)
			if m == nil {
				continue
			}
			a.Membership, a.Role, a.Group = m.Membership, c.View.Label(m.Role), m.Group
			if group, _ := tx.Group(m.Group); group != nil {
				a.Colour = group.Colour
			}
			if a.State == harness.Exited {
				continue
			}
			if m.Question != "" && a.State != harness.NeedsYou {
				a.State, a.Detail = harness.NeedsYou, c.View.Line(m.Question)
			}
			if a.HeldFor = c.View.Label(m.Held); m.Held != "" {
				mail, _ := tx.Mail(m.Group)
				a.Held = len(slices.DeleteFunc(mail, func(message store.Message) bool { return message.Recipient != m.Member }))
			}
		}
		return nil
	})
}

// underHeads moves each delegate below its own head. A group takes the place of its first agent.
func underHeads(agents []Agent) []Agent {
	ordered, placed := make([]Agent, 0, len(agents)), make([]bool, len(agents))
	for i, first := range agents {
		head := slices.IndexFunc(agents, func(a Agent) bool { return a.Heads() && a.Group == first.Group })
		if placed[i] {
			continue
		} else if head < 0 || first.Heads() && placed[head] {
			ordered = append(ordered, first)
			continue
		}
		ordered, placed[head] = append(ordered, agents[head]), true
		for j, a := range agents {
			if a.Group == first.Group && !a.Heads() {
				a.Under = true
				ordered, placed[j] = append(ordered, a), true
			}
		}
	}
	return ordered
}

// Heads reports whether the agent is a lead or an orchestrator, whose end is its group's.
func (a Agent) Heads() bool { return a.Group != "" && a.Membership.Standing != store.Delegated }

// heads returns the members who head a group.
func (c *Core) heads() map[int64]bool {
	heads := map[int64]bool{}
	_ = c.Store.View(func(tx *store.Tx) error { // the caller has read the database
		groups, err := tx.Groups()
		for _, group := range groups {
			heads[group.Head] = true
		}
		return err
	})
	return heads
}
