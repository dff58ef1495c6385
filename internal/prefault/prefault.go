// Package prefault allocates the few large tables that every command fills at once.
// Taking their page faults one at a time is a tenth of a listing's time.
package prefault

import "unsafe"

// Make is make([]T, n) for a slice that is about to be written whole.
func Make[T any](n int) []T {
	items := make([]T, n)
	if size := n * int(unsafe.Sizeof(items[0])); size >= 64<<10 {
		populate(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size))
	}
	return items
}
