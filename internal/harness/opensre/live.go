package opensre

import "skein/internal/harness"

// Live implements harness.Harness. OpenSRE keeps no record of its processes, and
// its /resume reaches the sessions of every folder.
func (Harness) Live(probe harness.Probe) []harness.Holder {
	return harness.Argv{Opens: []string{"--resume"}, AnyFolder: true}.Holders(probe.Processes)
}
