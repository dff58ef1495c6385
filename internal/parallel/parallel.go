// Package parallel spreads a slice of jobs over the machine's cores.
package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Workers returns how many jobs are worth running at once.
func Workers() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

// Each calls do for every item, starting them in order, and waits for all.
func Each[T any](items []T, do func(i int, item T)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			do(i, items[i])
		}
	}
	var group sync.WaitGroup
	for range min(Workers(), len(items)) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
}

// Split cuts items into a run for each core. Only the last is shorter than least.
func Split[T any](items []T, least int) [][]T {
	cores := runtime.GOMAXPROCS(0)
	return slices.Collect(slices.Chunk(items, max(least, (len(items)+cores-1)/cores)))
}
