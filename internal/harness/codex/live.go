package codex

import (
	"os"
	"slices"
	"strings"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/proc"
)

const lockFolder = "thread-writer-locks"

// discoverLocks finds thread-writer-locks/<id>.lock, on which a session's writer holds an flock.
func discoverLocks(scan *harness.Scan) {
	for _, file := range scan.List(dirscan.Join(scan.Root, lockFolder)).Files {
		if id, ok := strings.CutSuffix(file.Name, ".lock"); ok {
			scan.AddLock(file, id)
		}
	}
}

// Live implements harness.Harness.
func (Harness) Live(probe harness.Probe) []harness.Holder {
	holders := probe.LockHolders()
	usesLocks := len(probe.Processes) > 0 && slices.ContainsFunc(probe.Roots, func(root string) bool {
		_, err := os.Stat(dirscan.Join(root, lockFolder))
		return err == nil
	})
	if usesLocks && slices.ContainsFunc(probe.Processes, isDaemon) {
		return holders // the other processes are its clients, and their command lines go stale
	}
	argv := harness.Argv{
		Opens: []string{"resume"}, Forks: []string{"fork"},
		Commands: []string{
			"archive", "completion", "debug", "delete", "doctor", "exec-server", "features", "login", "logout", "mcp",
			"plugin", "queue", "sandbox", "unarchive", "update",
		},
	}
	for _, holder := range argv.Holders(probe.Unexplained(holders)) {
		if !holder.Unsure || !usesLocks {
			holders = append(holders, holder)
		}
	}
	return holders
}

func isDaemon(process proc.Process) bool { return slices.Contains(process.Argv, "--managed-daemon") }
