package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets garbage reach 4 MB, or half of what a collection has to scan if that is more.
// Most commands then end before the first one, and indexing, whose tables hold no pointers, stays within its memory.
func paceCollector(live, scanned uint64) {
	debug.SetGCPercent(int(min(max(100*max(4<<20, scanned/2)/(live+1), 10), 400)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { // runs after the next collection
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(samples)
		paceCollector(samples[0].Value.Uint64(), samples[1].Value.Uint64())
	}, struct{}{})
}
