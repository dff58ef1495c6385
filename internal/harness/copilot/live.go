package copilot

import (
	"slices"
	"strings"

	"skein/internal/harness"
)

// isHoldFile recognises inuse.<pid>.hold, on which a session's owner holds an flock.
func isHoldFile(name string) bool {
	return strings.HasPrefix(name, "inuse.") && strings.HasSuffix(name, ".hold")
}

// Live implements harness.Harness.
func (Harness) Live(probe harness.Probe) []harness.Holder {
	holders := probe.LockHolders()
	argv := harness.Argv{
		Opens: []string{"--resume", "-r"}, Assigns: []string{"--session-id"},
		Commands: []string{
			"completion", "config", "help", "instruction", "login", "lsp", "mcp", "memories", "plugin", "sandbox", "sessions",
			"skill", "update", "version",
		},
	}
	others := argv.Holders(probe.Unexplained(holders))
	if slices.ContainsFunc(holders, func(holder harness.Holder) bool { return !holder.Unsure }) {
		// This version locks what it opens, so a process without a lock holds nothing unnamed.
		others = slices.DeleteFunc(others, func(holder harness.Holder) bool { return holder.Unsure })
	}
	return append(holders, others...)
}
