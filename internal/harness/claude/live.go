package claude

import (
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"skein/internal/dirscan"
	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/proc"
)

// processRecord is sessions/<pid>.json, which a running Claude Code keeps
// current and a killed one leaves behind.
type processRecord struct {
	pid       int
	sessionID string
	procStart string
	startedAt time.Time
	inbox     string

	status, waitingFor string
	statusAt           time.Time
}

// Live implements harness.Harness.
func (Harness) Live(probe harness.Probe) []harness.Holder {
	var holders []harness.Holder
	for _, root := range probe.Roots {
		for _, record := range processRecords(root) {
			if alive, sure := record.alive(); alive {
				holders = append(holders, harness.Holder{PID: record.pid, ID: record.sessionID, Unsure: !sure})
			}
		}
	}
	argv := harness.Argv{
		Opens: []string{"--resume", "-r"}, Forks: []string{"--fork-session"}, Assigns: []string{"--session-id"},
		Commands: []string{
			"agents", "attach", "auth", "auto-mode", "daemon", "doctor", "gateway", "import", "install", "logs", "mcp",
			"plugin", "plugins", "remote-control", "setup-token", "ultrareview", "update", "upgrade", "--bg-pty-host",
			"--bg-spare", "--chrome-native-host",
		},
	}
	return append(holders, argv.Holders(probe.Unexplained(holders))...)
}

func processRecords(root string) []processRecord {
	listing, _ := dirscan.List(dirscan.Join(root, "sessions"), func(name string) bool { return strings.HasSuffix(name, ".json") })
	var records []processRecord
	for _, file := range listing.Files {
		data, _ := os.ReadFile(file.Path)
		v, _ := fastjson.ParseBytes(data)
		record := processRecord{
			pid: v.GetInt("pid"), sessionID: decode.Str(v, "sessionId"),
			procStart: decode.Str(v, "procStart"), startedAt: decode.Time(v, "startedAt"), inbox: decode.Str(v, "messagingSocketPath"),
			status: decode.Str(v, "status"), waitingFor: decode.Str(v, "waitingFor"), statusAt: decode.Time(v, "statusUpdatedAt"),
		}
		if ticks := v.GetInt64("procStart"); ticks != 0 {
			record.procStart = strconv.FormatInt(ticks, 10)
		}
		if record.pid > 0 && record.sessionID != "" {
			records = append(records, record)
		}
	}
	return records
}

// alive tells the process that wrote the record from a later one with its pid.
func (r processRecord) alive() (alive, sure bool) {
	process := proc.Process{PID: r.pid}
	if ticks := process.StartTicks(); ticks != "" && r.procStart != "" {
		return ticks == r.procStart, true
	}
	started, exists := process.Started()
	if r.startedAt.IsZero() {
		return exists, false
	}
	return exists && started.Before(r.startedAt.Add(2*time.Second)), true
}
