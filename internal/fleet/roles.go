package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skein/internal/config"
	"skein/internal/session"
	"skein/internal/store"
)

// The built-in roles.
const (
	lead         = "lead"
	helper       = "helper"
	orchestrator = "orchestrator"
	worker       = "worker"
	reviewer     = "reviewer"
	planner      = "planner"
	manager      = "manager"
)

// checkout is where a role works.
type checkout int

const (
	personsCheckout checkout = iota // and so no guardrail applies, and nothing spawns or forks it
	ownBranch
	detached
)

// role is what a kind of member may do. Roles prevent accidents; they are no sandbox.
type role struct {
	standing store.Standing
	chip     string
	checkout checkout
	readOnly bool
	tools    []string
	duties   string // its briefing
}

func roleOf(kind string) role {
	fleetTools := []string{"spawn_agent", "send_prompt", "get_output", "list_agents", "focus_agent", "kill_agent", "fork_agent"}
	switch kind {
	case lead:
		return role{standing: store.Leads, chip: "LEAD", tools: fleetTools, duties: leadDuties}
	case helper:
		return role{standing: store.Delegated, chip: "H", checkout: ownBranch, tools: []string{"report"}, duties: helperDuties}
	case orchestrator:
		tools := slices.Concat(fleetTools, []string{"add_task", "update_task", "list_tasks", "merge_queue", "ask_human"})
		return role{standing: store.Orchestrates, chip: "ORCH", tools: tools, duties: orchestratorDuties}
	case worker:
		return role{standing: store.Delegated, chip: "W", checkout: ownBranch, tools: []string{"report"}, duties: workerDuties}
	case reviewer:
		return role{standing: store.Delegated, chip: "REV", checkout: detached, tools: []string{"report", "verdict"}, duties: reviewerDuties}
	case planner:
		return role{standing: store.Delegated, chip: "PLAN", checkout: detached, readOnly: true, tools: []string{"report"}, duties: plannerDuties}
	case manager:
		return role{standing: store.Delegated, chip: "MGR", readOnly: true, tools: []string{"list_tasks", "tell_orchestrator"}, duties: managerDuties}
	}
	return role{}
}

// Chip returns the few letters that stand for a member's role, or "" outside a group.
func Chip(m store.Membership) string { return roleOf(m.Kind).chip }

// guarded reports whether a member is one that a head spawns, and that guardrails apply to.
func guarded(m *store.Member) bool { return roleOf(m.Kind).checkout != personsCheckout }

// level returns the permissions of a kind of delegate. Where the person named none, it asks.
func (l *ledger) level(kind string) session.Permissions {
	if roleOf(kind).readOnly {
		return session.ReadOnly
	}
	return cmp.Or(l.settings.Permissions, session.Ask)
}

// spawnable looks up a role that the group's head asks for.
func (l *ledger) spawnable(name string, configured map[string]config.Role) (string, config.Role, error) {
	plain := helper
	if l.orchestrated() {
		plain = worker
	}
	if name = strings.TrimSpace(name); name == "" || name == helper || name == worker {
		name = plain
	}
	chosen, found := configured[name]
	if !found && (name == plain || slices.Contains(config.RoleKinds(), name)) {
		chosen.Kind = name
	} else if !found {
		known := append(slices.Collect(maps.Keys(configured)), plain)
		if l.orchestrated() {
			known = append(known, config.RoleKinds()...)
		}
		slices.Sort(known)
		return name, chosen, fmt.Errorf("there is no role %q to spawn; use %s", name, strings.Join(slices.Compact(known), ", "))
	}
	switch {
	case l.orchestrated():
	case chosen.Kind == reviewer || chosen.Kind == planner:
		return name, chosen, fmt.Errorf("%w, so it cannot have a %s; give the job to a helper", errLeadHasNoBoard, chosen.Kind)
	default:
		chosen.Kind = helper
	}
	return name, chosen, nil
}

var errLeadHasNoBoard = errors.New("a lead has no board, review gate or merge queue")
