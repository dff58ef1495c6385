package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets garbage reach 8 MB, or 30% of a large heap. Most commands then
// end before the first collection, and indexing stays within its memory.
func paceCollector(live uint64) {
	debug.SetGCPercent(int(min(max(100*(8<<20)/(live+1), 30), 400)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { // runs after the next collection
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		paceCollector(sample[0].Value.Uint64())
	}, struct{}{})
}
