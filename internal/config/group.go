package config

import (
	"cmp"
	"fmt"
	"slices"

	"skein/internal/harness/all"
	"skein/internal/session"
)

// Group is the settings that a group starts with, and keeps. Times are in minutes, and zero turns a limit off.
type Group struct {
	// Permissions is the widest level of any of its agents.
	Permissions      session.Permissions `toml:"permissions" json:"permissions"`
	MaxAgents        int                 `toml:"max_agents" json:"max_agents"`
	IdleKill         float64             `toml:"idle_kill" json:"idle_kill"`
	MaxSpawnsPerHour int                 `toml:"max_spawns_per_hour" json:"max_spawns_per_hour"`
	Watchdog         float64             `toml:"watchdog" json:"watchdog"`
	// Test is the shell command that a merge into the integration branch has to pass.
	Test        string  `toml:"test" json:"test"`
	TestTimeout float64 `toml:"test_timeout" json:"test_timeout"`
}

// DefaultGroup returns the settings of a group that was given none.
func DefaultGroup() Group {
	return Group{MaxAgents: 4, MaxSpawnsPerHour: 20, Watchdog: 10, TestTimeout: 30}
}

// Check returns the first setting that is out of range, and what it has to be.
func (g Group) Check() (key string, err error) {
	const year = 365 * 24 * 60
	if g.MaxAgents < 1 {
		return "max_agents", fmt.Errorf("must be at least 1, not %d", g.MaxAgents)
	}
	for _, limit := range []struct {
		key   string
		value float64
	}{{"idle_kill", g.IdleKill}, {"max_spawns_per_hour", float64(g.MaxSpawnsPerHour)}, {"watchdog", g.Watchdog}, {"test_timeout", g.TestTimeout}} {
		if !(0 <= limit.value && limit.value <= year) {
			return limit.key, fmt.Errorf("must be from 0, which turns it off, to %d, not %v", year, limit.value)
		}
	}
	return "", nil
}

// Role is a kind of delegate with a persona, CLI and model of the person's choosing.
type Role struct {
	Kind    string `toml:"kind"`
	Persona string `toml:"persona"`
	Harness string `toml:"harness"`
	Model   string `toml:"model"`
}

// RoleKinds are the built-in roles that config can change, or build another on.
func RoleKinds() []string { return []string{"worker", "reviewer", "planner"} }

// checkGroup returns the key of the first mistake in the settings of groups.
func (c *Config) checkGroup() (string, error) {
	if key, err := c.Group.Check(); err != nil {
		return key, fmt.Errorf("%s %w", key, err)
	}
	for name, role := range c.Roles {
		table, builtIn := "roles."+name+"]", slices.Contains(RoleKinds(), name)
		if builtIn {
			role.Kind = cmp.Or(role.Kind, name)
		}
		role.Kind = cmp.Or(role.Kind, "worker")
		if !slices.Contains(RoleKinds(), role.Kind) || builtIn && role.Kind != name {
			return table, fmt.Errorf("the role %s cannot be of the kind %q; a role of your own is a worker, reviewer or planner", name, role.Kind)
		}
		if role.Harness != "" {
			if _, err := all.Find(role.Harness); err != nil {
				return table, err
			}
		}
		c.Roles[name] = role
	}
	return "", nil
}
