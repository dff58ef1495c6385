package gemini

import "skein/internal/harness"

// Live implements harness.Harness. Gemini keeps no lock, so its command line is all there is.
func (Harness) Live(probe harness.Probe) []harness.Holder {
	return harness.Argv{
		Opens: []string{"--resume", "-r"}, Assigns: []string{"--session-id"},
		Commands: []string{"extension", "extensions", "gemma", "hook", "hooks", "mcp", "models", "skill", "skills", "--list-sessions"},
	}.Holders(probe.Processes)
}
