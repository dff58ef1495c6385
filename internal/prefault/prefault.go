// Package prefault allocates the few large tables that every command fills at once.
// Taking their page faults one at a time is a tenth of a listing's time.
package prefault

import "unsafe"

// Scattered is make([]T, n) for a table that is read at random. Huge pages spare it most address translations.
func Scattered[T any](n int) []T {
	items := make([]T, n)
	if memory := bytesOf(items); len(memory) >= 4<<20 {
		preferHugePages(memory)
	}
	return items
}

func bytesOf[T any](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0])))
}

// Make is make([]T, n) for a slice that is about to be written whole.
func Make[T any](n int) []T {
	items := make([]T, n)
	if memory := bytesOf(items); len(memory) >= 64<<10 {
		populate(memory)
	}
	return items
}
