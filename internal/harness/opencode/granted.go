package opencode

import "skein/internal/session"

// ModeTells implements harness.PartialModes. OpenCode records its agent and never the rules of a launch.
func (Harness) ModeTells(mode string, launched session.Permissions) bool {
	return mode == "plan" && launched != session.ReadOnly
}
