package proc

import (
	"os"
	"strconv"
	"strings"
	"sync"
)

// bootID is empty on systems whose start times are dates, and so differ between boots anyway.
var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

// Identity tells a live process from every other that has had its pid. It survives exec, and is "" for a dead process.
func (p Process) Identity() string {
	if ticks := p.StartTicks(); ticks != "" {
		return bootID() + "/" + ticks
	}
	if started, alive := p.Started(); alive {
		return strconv.FormatInt(started.UnixMilli(), 10)
	}
	return ""
}

// Below reports whether the process is ancestor, or descends from it.
func (p Process) Below(ancestor int) bool {
	for ; p.PID > 1; p.PID = p.Parent() {
		if p.PID == ancestor {
			return true
		}
	}
	return false
}
