package harness

import "skein/internal/session"

// PartialModes is a harness whose recorded mode does not always tell the level that it was launched with.
type PartialModes interface {
	// ModeTells reports whether the mode, and not the level of the launch, says what the session may do.
	ModeTells(mode string, launched session.Permissions) bool
}

// Granted returns the level of a session's last launch, or zero if its recorded mode is the better evidence.
func Granted(h Harness, mode string, launched session.Permissions) session.Permissions {
	partial, ok := h.(PartialModes)
	if mode == "" || ok && !partial.ModeTells(mode, launched) {
		return launched
	}
	return 0
}
