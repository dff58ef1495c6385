package copilot

import "skein/internal/session"

// ModeTells implements harness.PartialModes. Copilot records only whether it allows everything.
func (Harness) ModeTells(mode string, launched session.Permissions) bool {
	return mode == modeAllowAll || launched == session.All
}
