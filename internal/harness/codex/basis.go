package codex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skein/internal/dirscan"
	"skein/internal/harness"
)

// bases lists the ranges that a conversation inherits, found or not, a line each: the length, then the file's id.
func (c conversation) bases() string {
	var list strings.Builder
	for i, s := range c {
		if s.base != "" && (i == 0 || !c[i-1].own) {
			fmt.Fprintln(&list, s.baseEnd, s.base)
		}
	}
	return list.String()
}

// Basis implements harness.Borrower. It stays the same while a parent only grows.
func (Harness) Basis(source *harness.Source, bases string) (basis uint64) {
	for line := range strings.Lines(bases) {
		length, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		basis = dirscan.Mix(basis)
		t := source.Private.(*thread)
		if i := t.locate(id); i >= 0 {
			end, _ := strconv.ParseInt(length, 10, 64) // bases wrote it
			basis = dirscan.Mix(basis, t.store[i].Inode, uint64(min(end, t.store[i].Size)))
		}
	}
	return basis
}

// locate returns the place in the store of the file with an id, or -1.
func (t *thread) locate(id string) int {
	i, found := slices.BinarySearchFunc(t.store, id, func(file rollout, id string) int { return strings.Compare(file.id, id) })
	if found && t.store[i].segment == id {
		return i
	}
	return slices.IndexFunc(t.store, func(file rollout) bool { return file.segment == id }) // a rewind's
}

// bind makes a seal hold only with one basis, and undoes that. A seal is odd, so it stays other than zero.
func bind(seal, basis uint64) uint64 {
	if seal == 0 {
		return 0
	}
	return seal ^ basis<<1
}
