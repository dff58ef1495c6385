package session

import (
	"fmt"
	"slices"
	"strings"
)

// Permissions is the one scale that every harness maps to its own modes.
// A greater value allows more; zero means that none was given.
type Permissions uint8

// The permission levels.
const (
	ReadOnly Permissions = iota + 1 // looks, and changes nothing
	Ask                             // asks before it edits or runs anything
	Edit                            // edits its folder without asking
	All                             // never asks
)

// PermissionNames lists the levels as a person types them, narrowest first.
func PermissionNames() []string { return []string{"read-only", "ask", "edit", "all"} }

func (p Permissions) String() string {
	if p == 0 {
		return ""
	}
	return PermissionNames()[p-1]
}

// Set parses a level, so that a flag can hold one.
func (p *Permissions) Set(name string) error {
	i := slices.Index(PermissionNames(), strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return fmt.Errorf("%q is not a permission level; use %s", name, strings.Join(PermissionNames(), ", "))
	}
	*p = Permissions(i + 1)
	return nil
}

// Type names the flag's value in help.
func (p *Permissions) Type() string { return "level" }

// UnmarshalText parses a level in config or JSON.
func (p *Permissions) UnmarshalText(text []byte) error {
	if *p = 0; len(text) == 0 {
		return nil
	}
	return p.Set(string(text))
}

// MarshalText gives the level's name.
func (p Permissions) MarshalText() ([]byte, error) { return []byte(p.String()), nil }
