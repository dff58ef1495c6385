package pi

import "skein/internal/harness"

// Live implements harness.Harness. pi keeps no lock and soon overwrites its command line.
func (Harness) Live(probe harness.Probe) []harness.Holder {
	return harness.Argv{
		Opens: []string{"--session"}, Forks: []string{"--fork"}, Assigns: []string{"--session-id"},
		Commands: []string{"auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"}, OwnFolder: true,
	}.Holders(probe.Processes)
}
