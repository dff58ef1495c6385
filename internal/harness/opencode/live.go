package opencode

import "skein/internal/harness"

// Live implements harness.Harness. OpenCode keeps no lock, so its command line is all there is.
func (Harness) Live(probe harness.Probe) []harness.Holder {
	return harness.Argv{
		Opens: []string{"--session", "-s"}, Forks: []string{"--fork"},
		Commands: []string{
			"agent", "auth", "completion", "db", "debug", "export", "import", "mcp", "models", "plugin", "providers",
			"session", "stats", "uninstall", "upgrade", "x",
		},
	}.Holders(probe.Processes)
}
